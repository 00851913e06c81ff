import django.core.validators
import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import imports.columns
import imports.configuration.guards
import imports.configuration.steps


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0002_members_and_notices"),
        ("files", "0002_checksums_and_file_types"),
        ("jobs", "0006_settle_failures"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Appointment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("due_at", models.DateTimeField(blank=True, db_index=True, null=True)),
                (
                    "job",
                    models.OneToOneField(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.job"),
                ),
            ],
            options={
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="Supplier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "hold_percent",
                    models.PositiveSmallIntegerField(
                        default=20,
                        help_text="A delivery that would remove more than this percentage of the records waits for a person.",
                        validators=[django.core.validators.MaxValueValidator(100)],
                        verbose_name="hold above",
                    ),
                ),
                ("newest_submission", models.PositiveBigIntegerField(default=0, editable=False)),
                ("name", models.CharField(max_length=200, verbose_name="name")),
                ("email", models.EmailField(blank=True, max_length=254, verbose_name="e-mail address")),
                ("contact", models.TextField(blank=True, max_length=2000, verbose_name="contact")),
                (
                    "language",
                    models.CharField(
                        default="en",
                        max_length=10,
                        validators=[
                            django.core.validators.RegexValidator(
                                "\\A[a-z]{2,3}(-[A-Za-z]{2,4})?\\Z", "Give a language's code, such as en or de."
                            )
                        ],
                        verbose_name="language",
                    ),
                ),
                (
                    "mode",
                    models.CharField(
                        choices=[
                            ("replace", "Whole: a delivery has all of the supplier's articles"),
                            ("upsert", "Update: a delivery changes only the rows and columns that it has"),
                        ],
                        default="replace",
                        max_length=10,
                        verbose_name="mode",
                    ),
                ),
                (
                    "expected_every_days",
                    models.PositiveSmallIntegerField(
                        blank=True,
                        null=True,
                        validators=[
                            django.core.validators.MinValueValidator(1),
                            django.core.validators.MaxValueValidator(3660),
                        ],
                        verbose_name="days between deliveries",
                    ),
                ),
                (
                    "guards",
                    imports.columns.JSONTextField(
                        blank=True,
                        default=list,
                        help_text="Each takes the place of the project's guard on the same column.",
                        validators=[imports.configuration.guards.check_guards],
                        verbose_name="guards",
                    ),
                ),
                ("answers", imports.columns.JSONTextField(blank=True, default=list, verbose_name="kept answers")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now, editable=False)),
                ("last_delivered_at", models.DateTimeField(editable=False, null=True)),
                ("waiting_changes", models.PositiveBigIntegerField(default=0, editable=False)),
                (
                    "last_delivery",
                    models.ForeignKey(
                        editable=False,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="jobs.job",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="accounts.organization"),
                ),
                (
                    "owner",
                    models.ForeignKey(
                        blank=True,
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                        verbose_name="owner",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.PROTECT,
                        related_name="suppliers",
                        to="jobs.project",
                        verbose_name="project",
                    ),
                ),
            ],
            options={
                "verbose_name": "supplier",
                "verbose_name_plural": "suppliers",
                "ordering": ["organization__name", "name"],
            },
        ),
        migrations.CreateModel(
            name="Declined",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("packed", models.BinaryField()),
                (
                    "supplier",
                    models.OneToOneField(
                        on_delete=django.db.models.deletion.CASCADE, related_name="+", to="suppliers.supplier"
                    ),
                ),
            ],
        ),
        migrations.CreateModel(
            name="SupplierStep",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("params", imports.columns.JSONTextField(blank=True, default=dict, verbose_name="options")),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "type",
                    models.CharField(
                        choices=imports.configuration.steps.step_types,
                        help_text="Mapping chooses and renames columns. Normalization cleans and checks values. Extraction takes new columns out of free text.",
                        max_length=20,
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="steps", to="suppliers.supplier"
                    ),
                ),
            ],
            options={
                "verbose_name": "step",
                "ordering": ["position", "pk"],
                "abstract": False,
            },
        ),
        migrations.CreateModel(
            name="SupplierVersion",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("number", models.PositiveIntegerField(null=True)),
                ("submission", models.PositiveBigIntegerField()),
                ("folder", models.CharField(max_length=200)),
                ("records", models.PositiveBigIntegerField()),
                ("previous_records", models.PositiveBigIntegerField()),
                ("added", models.PositiveBigIntegerField()),
                ("changed", models.PositiveBigIntegerField()),
                ("removed", models.PositiveBigIntegerField()),
                ("unchanged", models.PositiveBigIntegerField()),
                ("partitions", imports.columns.JSONTextField(default=list)),
                ("held_because", imports.columns.MessageField(blank=True)),
                ("published_at", models.DateTimeField(null=True)),
                ("restored_at", models.DateTimeField(null=True)),
                (
                    "cause",
                    models.CharField(
                        choices=[
                            ("delivery", "Delivery"),
                            ("correction", "Correction"),
                            ("approval", "Approval"),
                            ("recomputation", "Recomputation"),
                        ],
                        default="delivery",
                        max_length=20,
                    ),
                ),
                ("key", imports.columns.JSONTextField(default=list)),
                ("made_with", models.CharField(blank=True, max_length=64)),
                (
                    "base",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="suppliers.supplierversion",
                    ),
                ),
                ("holds_changes_of", models.ManyToManyField(related_name="holding_versions", to="jobs.job")),
                (
                    "job",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="article_versions",
                        to="jobs.job",
                    ),
                ),
                (
                    "previous",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to="suppliers.supplierversion",
                    ),
                ),
                (
                    "restored_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="versions", to="suppliers.supplier"
                    ),
                ),
            ],
            options={
                "verbose_name": "version",
                "ordering": ["-number"],
            },
        ),
        migrations.AddField(
            model_name="supplier",
            name="live",
            field=models.ForeignKey(
                editable=False,
                null=True,
                on_delete=django.db.models.deletion.RESTRICT,
                related_name="+",
                to="suppliers.supplierversion",
            ),
        ),
        migrations.CreateModel(
            name="LivePeriod",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("since", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "supplier",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="live_periods",
                        to="suppliers.supplier",
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="live_periods",
                        to="suppliers.supplierversion",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="Decision",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "verdict",
                    models.CharField(
                        choices=[("approved", "Approved"), ("declined", "Declined"), ("reconsidered", "Reconsidered")],
                        max_length=20,
                    ),
                ),
                ("articles", models.PositiveBigIntegerField()),
                ("packed", models.BinaryField(default=b"")),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "created_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="decisions", to="jobs.job"
                    ),
                ),
                (
                    "version",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="suppliers.supplierversion",
                    ),
                ),
            ],
            options={
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="SupplierFormat",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("position", models.PositiveIntegerField(default=0)),
                (
                    "input_format",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="supplier_links",
                        to="files.inputformat",
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="format_links",
                        to="suppliers.supplier",
                    ),
                ),
            ],
            options={
                "ordering": ["position", "pk"],
                "constraints": [
                    models.UniqueConstraint(fields=("supplier", "input_format"), name="unique_supplier_format")
                ],
            },
        ),
        migrations.AddConstraint(
            model_name="supplierversion",
            constraint=models.UniqueConstraint(fields=("supplier", "number"), name="unique_supplier_version_number"),
        ),
        migrations.AddConstraint(
            model_name="supplier",
            constraint=models.UniqueConstraint(fields=("organization", "name"), name="unique_supplier_name"),
        ),
        migrations.AddIndex(
            model_name="liveperiod",
            index=models.Index(fields=["supplier", "since"], name="live_periods"),
        ),
        migrations.AddField(
            model_name="supplier",
            name="gets_rejected_rows",
            field=models.BooleanField(default=False, verbose_name="e-mail the supplier its rejected rows"),
        ),
        migrations.AddField(
            model_name="supplier",
            name="gets_reminders",
            field=models.BooleanField(default=False, verbose_name="remind the supplier when a file is overdue"),
        ),
        migrations.AlterModelOptions(
            name="decision",
            options={"ordering": ["pk"], "verbose_name": "decision", "verbose_name_plural": "decisions"},
        ),
        migrations.AlterModelOptions(
            name="supplierstep",
            options={"ordering": ["position", "pk"], "verbose_name": "step", "verbose_name_plural": "steps"},
        ),
        migrations.AlterModelOptions(
            name="supplierversion",
            options={"ordering": ["-number"], "verbose_name": "version", "verbose_name_plural": "versions"},
        ),
        migrations.AlterField(
            model_name="supplier",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="supplierstep",
            name="position",
            field=models.PositiveIntegerField(default=0, verbose_name="position"),
        ),
        migrations.AlterField(
            model_name="supplierstep",
            name="type",
            field=models.CharField(
                choices=imports.configuration.steps.step_types,
                help_text="Mapping chooses and renames columns. Normalization cleans and checks values. Extraction takes new columns out of free text.",
                max_length=20,
                verbose_name="type",
            ),
        ),
    ]
