import uuid

import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import imports.columns
import imports.destinations.file_names
import imports.remotes.credentials


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0002_members_and_notices"),
        ("files", "0004_bmecat_reader"),
        ("jobs", "0009_unknown_values_and_links"),
        ("masterdata", "0005_choices"),
    ]

    operations = [
        migrations.CreateModel(
            name="Destination",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                ("url", models.CharField(max_length=2000, verbose_name="address")),
                (
                    "credentials",
                    imports.remotes.credentials.CredentialsField(blank=True, editable=False, serialize=False),
                ),
                ("host_key", models.CharField(blank=True, max_length=100, verbose_name="host key")),
                ("run_at", models.DateTimeField(db_index=True, editable=False, null=True)),
                ("failures", models.PositiveIntegerField(default=0, editable=False)),
                ("error", imports.columns.MessageField(blank=True, editable=False)),
                ("broken_since", models.DateTimeField(editable=False, null=True)),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                (
                    "content",
                    models.CharField(
                        choices=[
                            ("whole", "Everything that is live"),
                            ("changes", "Only the changes"),
                            ("jobs", "The output of each job, for a project without suppliers"),
                        ],
                        default="whole",
                        max_length=10,
                        verbose_name="content",
                    ),
                ),
                ("file_type", models.CharField(default="csv", max_length=10)),
                (
                    "file_name",
                    models.CharField(
                        blank=True,
                        max_length=100,
                        validators=[imports.destinations.file_names.check_pattern],
                        verbose_name="file name",
                    ),
                ),
                ("endpoint", models.CharField(blank=True, max_length=500, verbose_name="S3 server")),
                (
                    "region",
                    models.CharField(
                        blank=True,
                        max_length=40,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z0-9-]+\\Z", "Give a region's code, such as eu-central-1."
                            )
                        ],
                        verbose_name="S3 region",
                    ),
                ),
                (
                    "pause_minutes",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[django.core.validators.MaxValueValidator(10080)],
                        verbose_name="minutes between files",
                    ),
                ),
                ("is_paused", models.BooleanField(default=False, verbose_name="paused")),
                ("changed_from", models.DateTimeField(editable=False, null=True)),
                ("changed_at", models.DateTimeField(editable=False, null=True)),
                ("is_urgent", models.BooleanField(default=False, editable=False)),
                ("wants_everything", models.BooleanField(default=False, editable=False)),
                ("receiver_json", imports.columns.JSONTextField(default=dict, editable=False)),
                ("last_number", models.PositiveBigIntegerField(default=0, editable=False)),
                ("written_at", models.DateTimeField(editable=False, null=True)),
                ("sent_at", models.DateTimeField(editable=False, null=True, verbose_name="last sent")),
                (
                    "master_list",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="destinations",
                        to="masterdata.masterdatalist",
                        verbose_name="list",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="accounts.organization"),
                ),
                (
                    "output_format",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="destinations",
                        to="files.outputformat",
                        verbose_name="output format",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="destinations",
                        to="jobs.project",
                        verbose_name="project",
                    ),
                ),
                (
                    "writer",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
            ],
            options={
                "verbose_name": "destination",
                "verbose_name_plural": "destinations",
                "ordering": ["organization__name", "name"],
            },
        ),
        migrations.CreateModel(
            name="DestinationEntry",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("at", models.DateTimeField(default=django.utils.timezone.now, verbose_name="time")),
                ("message", imports.columns.MessageField(verbose_name="what happened")),
                ("is_failure", models.BooleanField(default=False)),
                (
                    "destination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="log", to="destinations.destination"
                    ),
                ),
            ],
            options={
                "verbose_name": "log entry",
                "verbose_name_plural": "log entries",
                "ordering": ["-pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Push",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveBigIntegerField()),
                ("key", models.UUIDField(default=uuid.uuid4)),
                ("folder", models.CharField(blank=True, max_length=200)),
                ("name", models.CharField(blank=True, max_length=255)),
                ("rows", models.PositiveBigIntegerField(default=0)),
                ("was_tried", models.BooleanField(default=False)),
                (
                    "destination",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="pushes",
                        to="destinations.destination",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="pushes", to="jobs.job"
                    ),
                ),
            ],
            options={
                "verbose_name": "waiting file",
                "verbose_name_plural": "waiting files",
                "ordering": ["number"],
            },
        ),
        migrations.AddConstraint(
            model_name="destination",
            constraint=models.UniqueConstraint(fields=("organization", "name"), name="unique_destination_name"),
        ),
        migrations.AlterField(
            model_name="destination",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
    ]
