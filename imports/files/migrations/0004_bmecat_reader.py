"""Unchanged copies of the ready-made XML formats for BMEcat become formats of BMEcat's own reader."""

import json
from hashlib import sha256
from typing import Any

from django.db import migrations

# By the checksum of their params.
VERSIONS = {
    "a25bd637aab2e6bf7b233254887b929d69200b3c32da8e4b75b02cff5aae3176": "1.2",
    "0782e93ffb9d7b0ccda7a72767d779439f7decfc93396052aed3618f604f5596": "2005",
}


def use_reader(apps: Any, schema_editor: Any) -> None:
    formats = apps.get_model("files", "InputFormat").objects.using(schema_editor.connection.alias)
    for pk, params in list(formats.filter(file_type="xml").values_list("pk", "params")):
        if version := VERSIONS.get(sha256(json.dumps(params, sort_keys=True).encode()).hexdigest()):
            formats.filter(pk=pk).update(file_type="bmecat", params={"version": version, "rows": "products"})


class Migration(migrations.Migration):
    dependencies = [("files", "0003_mended_standards")]

    operations = [migrations.RunPython(use_reader, migrations.RunPython.noop)]
