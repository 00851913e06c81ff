import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models

import imports.configuration.steps


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_members_and_notices"),
        ("files", "0002_checksums_and_file_types"),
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
        migrations.AddField(
            model_name="correction",
            name="by_supplier",
            field=models.BooleanField(default=False),
        ),
        migrations.AlterModelOptions(
            name="correction",
            options={"ordering": ["pk"], "verbose_name": "correction", "verbose_name_plural": "corrections"},
        ),
        migrations.AlterModelOptions(
            name="job",
            options={"ordering": ["-pk"], "verbose_name": "job", "verbose_name_plural": "jobs"},
        ),
        migrations.AlterModelOptions(
            name="project",
            options={
                "ordering": ["organization__name", "name"],
                "verbose_name": "project",
                "verbose_name_plural": "projects",
            },
        ),
        migrations.AlterModelOptions(
            name="step",
            options={"ordering": ["position", "pk"], "verbose_name": "step", "verbose_name_plural": "steps"},
        ),
        migrations.AlterField(
            model_name="job",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="project",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="jobs",
                to="jobs.project",
                verbose_name="project",
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="status",
            field=models.CharField(
                choices=[
                    ("queued", "Queued"),
                    ("running", "Running"),
                    ("review", "Needs review"),
                    ("done", "Done"),
                    ("failed", "Failed"),
                    ("cancelled", "Cancelled"),
                ],
                db_index=True,
                default="queued",
                max_length=10,
                verbose_name="status",
            ),
        ),
        migrations.AlterField(
            model_name="project",
            name="name",
            field=models.CharField(max_length=200, verbose_name="name"),
        ),
        migrations.AlterField(
            model_name="project",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="project",
            name="output_formats",
            field=models.ManyToManyField(
                blank=True,
                help_text="Every job offers CSV and Excel. Define other files under Files > Output formats.",
                to="files.outputformat",
                verbose_name="output formats",
            ),
        ),
        migrations.AlterField(
            model_name="step",
            name="position",
            field=models.PositiveIntegerField(default=0, verbose_name="position"),
        ),
        migrations.AlterField(
            model_name="step",
            name="type",
            field=models.CharField(
                choices=imports.configuration.steps.step_types,
                help_text="Mapping chooses and renames columns. Normalization cleans and checks values. Extraction takes new columns out of free text.",
                max_length=20,
                verbose_name="type",
            ),
        ),
    ]
