"""Settles the failures that a later delivery to their list, or a later run of their upload, has mended."""

from typing import Any

from django.db import migrations
from django.db.models import Exists, OuterRef


def settle(apps: Any, schema_editor: Any) -> None:
    jobs = apps.get_model("jobs", "Job").objects
    later = jobs.filter(pk__gt=OuterRef("pk"))
    delivered = later.filter(master_list=OuterRef("master_list"), publication="published")
    failed = jobs.filter(status="failed")
    failed.filter(Exists(delivered)).update(is_settled=True)
    inputs = apps.get_model("jobs", "JobInput").objects
    run = inputs.filter(
        upload=OuterRef("upload"), job__gt=OuterRef("job"), job__kind="project", job__status__in=["done", "review"]
    )
    failed.filter(pk__in=inputs.filter(Exists(run), job__status="failed").values("job")).update(is_settled=True)


class Migration(migrations.Migration):
    dependencies = [("jobs", "0005_turns_and_failures")]

    operations = [migrations.RunPython(settle, migrations.RunPython.noop)]
