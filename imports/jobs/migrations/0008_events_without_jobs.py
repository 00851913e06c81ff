import django.db.models.deletion
from django.db import migrations, models

import imports.columns

STATUSES = [
    ("queued", "Queued"),
    ("running", "Running"),
    ("review", "Needs review"),
    ("done", "Done"),
    ("failed", "Failed"),
    ("cancelled", "Cancelled"),
]


def fill_organizations(apps, schema_editor):
    own = apps.get_model("jobs", "Job").objects.filter(pk=models.OuterRef("job"))
    apps.get_model("jobs", "Event").objects.update(organization=models.Subquery(own.values("organization")))


def key(to, on_delete, related_name, **options):
    return models.ForeignKey(to, getattr(django.db.models.deletion, on_delete), related_name=related_name, **options)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0007_suppliers")]

    operations = [
        migrations.AddField("event", "organization", key("accounts.organization", "CASCADE", "+", null=True)),
        migrations.RunPython(fill_organizations, migrations.RunPython.noop),
        migrations.AlterField("event", "organization", key("accounts.organization", "CASCADE", "+")),
        migrations.AlterField("event", "job", key("jobs.job", "CASCADE", "events", null=True)),
        migrations.AlterField("event", "status", models.CharField(blank=True, choices=STATUSES, max_length=10)),
        migrations.AddField("event", "type", models.CharField(blank=True, default="", max_length=30), False),
        migrations.AddField("event", "details", imports.columns.JSONTextField(blank=True, default=dict)),
        migrations.AddField(
            "event", "supplier", key("suppliers.supplier", "SET_NULL", "events", blank=True, null=True)
        ),
    ]
