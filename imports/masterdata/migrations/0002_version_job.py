"""Lets a version point at its job."""

import django.db.models.deletion
from django.db import migrations, models

import imports.columns
import imports.masterdata.models


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0004_drop_fields_of_kinds"),
        ("masterdata", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="listversion",
            name="job",
            field=models.OneToOneField(
                null=True, on_delete=django.db.models.deletion.SET_NULL, related_name="version", to="jobs.job"
            ),
        ),
        migrations.AlterField(
            model_name="listversion",
            name="held_because",
            field=imports.columns.MessageField(blank=True),
        ),
        migrations.AlterField(
            model_name="masterdatalist",
            name="list_type",
            field=models.CharField(
                choices=imports.masterdata.models.list_types,
                help_text="Decides which columns the list can have. It cannot be changed later.",
                max_length=30,
                verbose_name="type",
            ),
        ),
    ]
