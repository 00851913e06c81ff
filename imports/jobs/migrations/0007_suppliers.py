"""Jobs can belong to a supplier, and projects have a key and guards."""

import django.db.models.deletion
from django.db import migrations, models

import imports.columns
import imports.configuration.guards


class Migration(migrations.Migration):
    dependencies = [
        ("jobs", "0006_settle_failures"),
        ("suppliers", "0001_initial"),
    ]

    operations = [
        migrations.AddField(
            model_name="job",
            name="changes_waiting",
            field=models.PositiveBigIntegerField(default=0),
        ),
        migrations.AddField(
            model_name="job",
            name="goes_live_on",
            field=models.DateField(blank=True, null=True, verbose_name="goes live on"),
        ),
        migrations.AddField(
            model_name="job",
            name="supplier",
            field=models.ForeignKey(
                blank=True,
                null=True,
                on_delete=django.db.models.deletion.SET_NULL,
                related_name="jobs",
                to="suppliers.supplier",
                verbose_name="supplier",
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="guards",
            field=imports.columns.JSONTextField(
                blank=True,
                default=list,
                help_text="The changes of a supplier's articles that wait for a person.",
                validators=[imports.configuration.guards.check_guards],
                verbose_name="guards",
            ),
        ),
        migrations.AddField(
            model_name="project",
            name="key",
            field=imports.columns.JSONTextField(
                blank=True,
                default=list,
                help_text="The fields that identify an article among those of its supplier.",
                validators=[imports.configuration.guards.check_key],
                verbose_name="key",
            ),
        ),
        migrations.AlterField(
            model_name="event",
            name="publication",
            field=models.CharField(
                blank=True,
                choices=[
                    ("published", "Published"),
                    ("held", "Held"),
                    ("scheduled", "Scheduled"),
                    ("superseded", "Superseded"),
                ],
                max_length=10,
            ),
        ),
        migrations.AlterField(
            model_name="job",
            name="publication",
            field=models.CharField(
                blank=True,
                choices=[
                    ("published", "Published"),
                    ("held", "Held"),
                    ("scheduled", "Scheduled"),
                    ("superseded", "Superseded"),
                ],
                max_length=10,
            ),
        ),
    ]
