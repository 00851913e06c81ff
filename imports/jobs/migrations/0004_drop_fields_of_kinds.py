"""Drops what only some kinds of job used, which is now in their requests."""

from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("jobs", "0003_fill_requests")]
    operations = [
        migrations.RemoveConstraint(
            model_name="job",
            name="one_job_per_idempotency_key",
        ),
        migrations.RemoveField(
            model_name="job",
            name="draft",
        ),
        migrations.RemoveField(
            model_name="job",
            name="fingerprint",
        ),
        migrations.RemoveField(
            model_name="job",
            name="format_choice",
        ),
        migrations.RemoveField(
            model_name="job",
            name="idempotency_key",
        ),
        migrations.RemoveField(
            model_name="job",
            name="input_format",
        ),
        migrations.RemoveField(
            model_name="job",
            name="list_rules",
        ),
        migrations.RemoveField(
            model_name="job",
            name="request_digest",
        ),
        migrations.RemoveField(
            model_name="job",
            name="version",
        ),
    ]
