"""Marks for the home page, and the indexes by which it and the queues count."""

from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0003_find_former_members"),
        ("jobs", "0004_drop_fields_of_kinds"),
        ("masterdata", "0003_fill_version_job"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="has_questions",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="job",
            name="is_settled",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                fields=["organization", "status", "created_at", "kind", "is_settled", "id"], name="job_lines"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                fields=["status", "created_at", "kind", "is_settled", "id", "organization"], name="job_counts"
            ),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["organization", "started_at"], name="job_turns"),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(fields=["master_list", "kind", "id"], name="job_deliveries"),
        ),
    ]
