"""Moves the stored idempotency keys out of their jobs."""

from django.db import migrations


def move(apps, schema_editor):
    model = apps.get_model("api", "IdempotencyKey")
    jobs = apps.get_model("jobs", "Job").objects.exclude(idempotency_key="").exclude(created_by=None)
    model.objects.bulk_create(
        model(job_id=job, organization_id=organization, user_id=user, key=key)
        for job, organization, user, key in jobs.values_list("pk", "organization", "created_by", "idempotency_key")
    )


class Migration(migrations.Migration):
    dependencies = [("api", "0001_initial")]
    run_before = [("jobs", "0004_drop_fields_of_kinds")]
    operations = [migrations.RunPython(move)]
