import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import imports.columns
import imports.configuration.steps


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0002_members_and_notices"),
        ("jobs", "0009_unknown_values_and_links"),
        ("masterdata", "0004_steps_and_lookups"),
        ("suppliers", "0001_initial"),
        migrations.swappable_dependency(settings.AUTH_USER_MODEL),
    ]

    operations = [
        migrations.CreateModel(
            name="Choice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("column", imports.columns.JSONTextField()),
                ("value", imports.columns.JSONTextField()),
                ("option", imports.columns.JSONTextField(default=str)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_new_option", models.BooleanField(default=False)),
                (
                    "made_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "master_list",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="masterdata.masterdatalist",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.project"
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="suppliers.supplier",
                    ),
                ),
            ],
            options={
                "verbose_name": "choice for an unknown value",
                "verbose_name_plural": "choices for unknown values",
                "ordering": ["pk"],
            },
        ),
        migrations.CreateModel(
            name="EndedChoice",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("column", imports.columns.JSONTextField()),
                ("value", imports.columns.JSONTextField()),
                ("option", imports.columns.JSONTextField(default=str)),
                ("made_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("is_removed", models.BooleanField(default=False)),
                (
                    "made_by",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="+",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
                (
                    "master_list",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="%(class)ss",
                        to="masterdata.masterdatalist",
                    ),
                ),
                (
                    "project",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.project"
                    ),
                ),
                (
                    "supplier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="suppliers.supplier",
                    ),
                ),
            ],
            options={
                "verbose_name": "former choice",
                "verbose_name_plural": "former choices",
                "ordering": ["-pk"],
            },
        ),
        migrations.AlterModelOptions(
            name="liststep",
            options={"ordering": ["position", "pk"], "verbose_name": "step", "verbose_name_plural": "steps"},
        ),
        migrations.AlterModelOptions(
            name="listversion",
            options={"ordering": ["-number"], "verbose_name": "version", "verbose_name_plural": "versions"},
        ),
        migrations.AlterModelOptions(
            name="masterdatalist",
            options={
                "ordering": ["organization__name", "name"],
                "verbose_name": "list",
                "verbose_name_plural": "lists",
            },
        ),
        migrations.AlterField(
            model_name="liststep",
            name="position",
            field=models.PositiveIntegerField(default=0, verbose_name="position"),
        ),
        migrations.AlterField(
            model_name="liststep",
            name="type",
            field=models.CharField(
                choices=imports.configuration.steps.step_types,
                help_text="Mapping chooses and renames columns. Normalization cleans and checks values. Extraction takes new columns out of free text.",
                max_length=20,
                verbose_name="type",
            ),
        ),
        migrations.AlterField(
            model_name="masterdatalist",
            name="key",
            field=imports.columns.JSONTextField(
                blank=True,
                default=list,
                help_text="The columns that identify a record. Empty means those of the list's type.",
                verbose_name="key",
            ),
        ),
        migrations.AlterField(
            model_name="masterdatalist",
            name="mode",
            field=models.CharField(
                choices=[
                    ("replace", "Replace: a delivery is the whole list"),
                    ("upsert", "Add and update: a delivery changes only the rows and columns that it has"),
                ],
                default="replace",
                max_length=10,
                verbose_name="mode",
            ),
        ),
        migrations.AlterField(
            model_name="masterdatalist",
            name="name",
            field=models.CharField(max_length=200, verbose_name="name"),
        ),
        migrations.AlterField(
            model_name="masterdatalist",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
    ]
