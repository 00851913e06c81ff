"""Lists of options and trees, and choices for their unknown values as the pages post them."""

import csv
import io

from django.urls import reverse

from imports.jobs.models import Job
from imports.masterdata.models import MasterDataList
from tests.admin.lists import deliver
from tests.worker import run_here

QUEUE, KEPT = "admin:dictionaries_dictionary_changelist", "admin:dictionaries_kept"


def as_text(rows):
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows(rows)
    return text.getvalue()


def add_custom(organization, name, rows):
    made = MasterDataList.objects.create(organization=organization, name=name, list_type="custom", hold_percent=100)
    assert deliver(made, rows if isinstance(rows, str) else as_text(rows)).status == "done"
    made.refresh_from_db()
    return made


def entries(client, query=""):
    return [entry for entry, *_ in client.get(f"{reverse(QUEUE)}?{query}").context["rows"]]


def run_queued():
    return [run_here(job) for job in Job.objects.filter(status="queued").order_by("pk")]


def choose(client, picks, query="", for_all=False):
    """`picks` go by value. Returns the jobs that ran for it."""
    keys = {entry.key: picks[entry.value] for entry in entries(client, query) if entry.value in picks}
    form = {f"pick-{key}": pick for key, pick in keys.items()} | {f"all-{key}": "on" for key in keys if for_all}
    client.said = " ".join(map(str, client.post(f"{reverse(QUEUE)}?{query}", form, follow=True).context["messages"]))
    return run_queued()
