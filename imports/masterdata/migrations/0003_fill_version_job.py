"""Points each stored version at its job."""

from django.db import migrations, models


def fill(apps, schema_editor):
    jobs = apps.get_model("jobs", "Job").objects.order_by().values("pk")
    apps.get_model("masterdata", "ListVersion").objects.filter(submission__in=jobs).update(job=models.F("submission"))


class Migration(migrations.Migration):
    dependencies = [("masterdata", "0002_version_job")]
    operations = [migrations.RunPython(fill)]
