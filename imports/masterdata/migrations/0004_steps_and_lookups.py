import django.db.models.deletion
from django.db import migrations, models

import imports.columns
import imports.configuration.steps


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0004_drop_fields_of_kinds"),
        ("masterdata", "0003_fill_version_job"),
    ]

    operations = [
        migrations.AddField(
            model_name="listversion",
            name="decimal_mark",
            field=models.CharField(blank=True, default="", max_length=1),
        ),
        migrations.CreateModel(
            name="ListStep",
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
                    "master_list",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="steps",
                        to="masterdata.masterdatalist",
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
            name="VersionUse",
            fields=[
                ("id", models.BigAutoField(auto_created=True, primary_key=True, serialize=False, verbose_name="ID")),
                (
                    "job",
                    models.ForeignKey(on_delete=django.db.models.deletion.CASCADE, related_name="+", to="jobs.job"),
                ),
                (
                    "version",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE, related_name="uses", to="masterdata.listversion"
                    ),
                ),
            ],
        ),
    ]
