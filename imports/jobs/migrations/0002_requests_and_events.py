"""Makes room for typed requests, coded messages and events."""

import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import imports.columns
import imports.configuration.steps
import imports.jobs.models
import imports.jobs.requests


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Event",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "previous",
                    models.CharField(
                        blank=True,
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("review", "Needs review"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "status",
                    models.CharField(
                        choices=[
                            ("queued", "Queued"),
                            ("running", "Running"),
                            ("review", "Needs review"),
                            ("done", "Done"),
                            ("failed", "Failed"),
                            ("cancelled", "Cancelled"),
                        ],
                        max_length=10,
                    ),
                ),
                (
                    "publication",
                    models.CharField(
                        blank=True,
                        choices=[("published", "Published"), ("held", "Held"), ("superseded", "Superseded")],
                        max_length=10,
                    ),
                ),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Reaction",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("subscriber", models.CharField(max_length=100)),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.RenameField("job", "source", "channel"),
        migrations.AlterField(
            model_name="job",
            name="channel",
            field=models.CharField(choices=imports.jobs.models.channel_choices, default="admin", max_length=10),
        ),
        migrations.RenameField("job", "sent_at", "due_at"),
        migrations.AlterField(
            model_name="job",
            name="due_at",
            field=models.DateTimeField(blank=True, db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="job",
            name="error_code",
            field=models.CharField(blank=True, max_length=100),
        ),
        migrations.AddField(
            model_name="job",
            name="request_json",
            field=imports.columns.JSONTextField(default=dict),
        ),
        migrations.AlterField(
            model_name="correction",
            name="place",
            field=imports.columns.JSONWithMessagesField(default=str),
        ),
        migrations.AlterField(
            model_name="job",
            name="error",
            field=imports.columns.MessageField(blank=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="kind",
            field=models.CharField(choices=imports.jobs.requests.kind_choices, max_length=20),
        ),
        migrations.AlterField(
            model_name="job",
            name="progress_label",
            field=imports.columns.MessageField(blank=True),
        ),
        migrations.AlterField(
            model_name="job",
            name="report",
            field=imports.columns.JSONWithMessagesField(blank=True, default=dict),
        ),
        migrations.AlterField(
            model_name="job",
            name="subject",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.CASCADE,
                related_name="follow_ups",
                to="jobs.job",
            ),
        ),
        migrations.AlterField(
            model_name="step",
            name="type",
            field=models.CharField(
                choices=imports.configuration.steps.step_types,
                help_text="Mapping chooses and renames columns. Normalization cleans and checks values. Extraction takes new columns out of free text.",
                max_length=20,
            ),
        ),
        migrations.AddField(
            model_name="event",
            name="job",
            field=models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="events", to="jobs.job"),
        ),
        migrations.AddField(
            model_name="reaction",
            name="event",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.CASCADE, related_name="reactions", to="jobs.event"
            ),
        ),
    ]
