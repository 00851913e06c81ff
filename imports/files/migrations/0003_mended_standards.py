"""Unchanged copies of the ONIX, GDSN and Google Merchant formats become today's, which have all their columns."""

import hashlib
import json
from uuid import uuid4

from django.db import migrations

from transformations.ready_made import ready_made_formats

# By the SHA-256 of their released sources.
RELEASED = {
    "effe3413fa2ada453ba9d794a63d123f212b4338e42f0090abab6eb7dd4cd174": "onix-3",
    "21618fe0f735f6517dd7fa00cae5e84f868796dfd81a192473175c4f8fc1db88": "gs1-gdsn",
    "021d139c96f0720de9fb998cc990920f4903b37b4081e3023d2eb27395423ffa": "google-merchant-rss",
    "988c97b45be0ee33dee406659ae526b8584360e680486daa8b3b9a9b3b5d7994": "google-merchant-atom",
}


def mended(params):
    """None for any other format. The wizard's column for the sender stays, as do the key and the answers."""
    first, *others = params.get("sources") or [{}]
    columns = first.get("columns", [])
    senders = [column for column in columns if column and column.get("identifies") and column["path"][0] == "/"]
    sources = [first | {"columns": [column for column in columns if column not in senders]}, *others]
    if not (slug := RELEASED.get(hashlib.sha256(json.dumps(sources, sort_keys=True).encode()).hexdigest())):
        return None
    today = ready_made_formats()[slug]["params"]
    today["sources"][0]["columns"] += senders
    return params | today


def mend(apps, schema_editor):
    for row in apps.get_model("files", "InputFormat").objects.filter(file_type="xml"):
        if params := mended(row.params):
            row.params = params
            row.save(update_fields=["params"])
            apps.get_model("files", "Revision").objects.create(
                organization_id=row.organization_id,
                kind="inputformat",
                object_id=row.pk,
                content={"name": row.name, "file_type": row.file_type, "params": params},
                way="Upgrade of the ready-made format",
                change_id=uuid4().hex,
            )


class Migration(migrations.Migration):
    dependencies = [("files", "0002_checksums_and_file_types")]

    operations = [migrations.RunPython(mend, migrations.RunPython.noop)]
