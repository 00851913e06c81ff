import django.db.models.deletion
import django.utils.timezone
from django.db import migrations, models

import imports.columns


class Migration(migrations.Migration):
    initial = True

    dependencies = [
        ("accounts", "0002_members_and_notices"),
        ("jobs", "0009_unknown_values_and_links"),
        ("masterdata", "0005_choices"),
        ("suppliers", "0001_initial"),
    ]

    operations = [
        migrations.CreateModel(
            name="Assignment",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("column", models.TextField()),
                ("is_confirmed", models.BooleanField()),
                ("packed", models.BinaryField()),
                ("created_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "correction",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="assignments",
                        to="jobs.correction",
                    ),
                ),
                (
                    "job",
                    models.ForeignKey(
                        null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="+", to="jobs.job"
                    ),
                ),
                (
                    "master_list",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="+",
                        to="masterdata.masterdatalist",
                    ),
                ),
                (
                    "organization",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="accounts.organization"),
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
                "verbose_name_plural": "remembered categories",
                "ordering": ["-pk"],
            },
        ),
        migrations.CreateModel(
            name="StoredClassifier",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("digest", models.CharField(max_length=64)),
                ("categories", imports.columns.JSONTextField(default=list)),
                ("used_at", models.DateTimeField(default=django.utils.timezone.now)),
                (
                    "organization",
                    models.ForeignKey(on_delete=django.db.models.deletion.PROTECT, to="accounts.organization"),
                ),
            ],
        ),
        migrations.CreateModel(
            name="Lesson",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                ("step", models.CharField(max_length=64)),
                ("known_at", models.DateTimeField(default=django.utils.timezone.now)),
                ("summary", imports.columns.JSONTextField(default=dict)),
                (
                    "job",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="lessons", to="jobs.job"
                    ),
                ),
                (
                    "classifier",
                    models.ForeignKey(
                        null=True,
                        on_delete=django.db.models.deletion.SET_NULL,
                        related_name="lessons",
                        to="classification.storedclassifier",
                    ),
                ),
            ],
        ),
        migrations.AddConstraint(
            model_name="storedclassifier",
            constraint=models.UniqueConstraint(fields=("organization", "digest"), name="one_classifier_per_digest"),
        ),
        migrations.AddConstraint(
            model_name="lesson",
            constraint=models.UniqueConstraint(fields=("job", "step"), name="one_lesson_per_step"),
        ),
        migrations.AlterModelOptions(
            name="assignment",
            options={
                "ordering": ["-pk"],
                "verbose_name": "remembered category",
                "verbose_name_plural": "remembered categories",
            },
        ),
        migrations.AlterField(
            model_name="assignment",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
        migrations.AlterField(
            model_name="storedclassifier",
            name="organization",
            field=models.ForeignKey(
                on_delete=django.db.models.deletion.PROTECT, to="accounts.organization", verbose_name="organization"
            ),
        ),
    ]
