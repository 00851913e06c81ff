"""Goes through the pages that set up a supplier, as a browser would."""

import json
import re

from django.core.files.uploadedfile import SimpleUploadedFile

from imports.jobs.models import Job
from imports.masterdata.reading import read_records
from tests.worker import run_here

START = "/admin/suppliers/supplier/set-up/"


def as_file(content, name="prices.csv"):
    return SimpleUploadedFile(name, content.encode() if isinstance(content, str) else content)


def job_at(response):
    assert response.status_code == 302, response.context["form"].errors
    return run_here(Job.objects.get(pk=re.search(r"/(\d+)/", response.url)[1]))


class SetUp:
    """It stops on the page of the columns."""

    def __init__(self, client, content, address=START, **fields):
        self.client = client
        started = client.post(address, {"file": as_file(content), "project": "ready_made", "kind": "update", **fields})
        self.format_page, start = started.url, job_at(started)
        assert client.get(self.format_page).status_code == 200
        proposed = client.post(self.format_page, {"proposal": start.pk})
        self.page = proposed.url
        assert not job_at(proposed).error
        self.form = client.get(self.page).context["form"]

    def post(self, **changes):
        """`price="Netto"` names a column, `price_per=` its quantity, and `currency="=EUR"` a fixed value."""
        values = {name: field.initial or "" for name, field in self.form.fields.items()}
        for n, line in enumerate(self.form.lines):
            name = line["name"]
            if (source := changes.get(name)) is not None:
                values[f"source-{n}"] = "fixed" if source[0] == "=" else self.form.codes.get(source, source)
                values[f"fixed-{n}"] = source[1:]
            if per := changes.get(f"{name}_per"):
                values[f"per-{n}"] = self.form.codes.get(per, per)
            if "usual" in line:
                values[f"spellings-{n}"] = json.dumps(line["usual"])
        return self.client.post(self.page, values)

    def finish(self, **changes):
        return job_at(self.post(**changes))


def articles(supplier, *columns):
    supplier.refresh_from_db()
    page = read_records(supplier.live, offset=0, limit=100)
    return [[row[page.columns.index(name)] for name in columns] for row in page.rows]
