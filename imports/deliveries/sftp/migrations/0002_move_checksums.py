"""Moves each delivered file's checksum to its upload."""

from django.db import migrations, models


def move(apps, schema_editor):
    finished = apps.get_model("sftp", "Delivery").objects.filter(state="finished").order_by()
    own = finished.filter(upload=models.OuterRef("pk")).values("sha256")[:1]
    uploads = apps.get_model("files", "Upload").objects.filter(pk__in=finished.values("upload"))
    uploads.update(sha256=models.Subquery(own))


class Migration(migrations.Migration):
    dependencies = [("sftp", "0001_initial"), ("files", "0002_checksums_and_file_types")]
    operations = [migrations.RunPython(move)]
