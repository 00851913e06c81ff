import django.db.models.deletion
import django.utils.timezone
from django.conf import settings
from django.db import migrations, models

import imports.columns


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0009_unknown_values"),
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
    ]
