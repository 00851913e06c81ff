from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0005_organization_being_deleted"),
        ("jobs", "0008_events_without_jobs"),
        ("masterdata", "0004_steps_and_lookups"),
        ("suppliers", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="has_unknown_values",
            field=models.BooleanField(default=False),
        ),
        migrations.AddIndex(
            model_name="job",
            index=models.Index(
                condition=models.Q(("has_unknown_values", True)),
                fields=[
                    "organization",
                    "status",
                    "has_unknown_values",
                    "closed_at",
                    "master_list",
                    "created_at",
                    "kind",
                    "is_settled",
                    "id",
                ],
                name="job_unknown_values",
            ),
        ),
    ]
