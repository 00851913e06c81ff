"""A worker stores reasons in English, and each reader gets them in their own language."""

import csv
import io

import openpyxl
import pyarrow as pa
import pytest
from django.core.files.base import ContentFile
from django.utils import translation

from imports.jobs.intake import submit
from imports.projects.models import Project
from imports.projects.runs import ProjectRun
from tests.admin import suppliers
from tests.admin.made_up_language import made_up, made_up_language  # noqa: F401
from tests.admin.reviewing import Reviewer
from tests.worker import run_here
from transformations.messages.message import Message
from transformations.table import arrays
from transformations.table.reasons import Reasons
from transformations.table.rejects import Fault, fault_table, stored_reason

FIELDS = [
    {"name": "sku", "requirement_level": "required", "rules": [{"name": "unique"}]},
    {"name": "price", "type": "number"},
]
ROWS = b"sku,price\nA,1\n,abc\nB,xyz\nA,2\nC,3\n"
ENGLISH = [
    'Column "sku" is required, but empty. Column "price": "abc" is not a number.',
    'Column "price": "xyz" is not a number.',
]


@pytest.fixture
def job(organization):
    project = Project.objects.create(organization=organization, name="Prices")
    project.steps.create(type="normalization", params={"fields": FIELDS})
    return run_here(submit(ProjectRun(project=project.pk), [ContentFile(ROWS, "prices.csv")], organization, None))


def in_made_up_words(reason):
    return '"'.join(part if n % 2 else made_up(part) for n, part in enumerate(reason.split('"')))


def test_pages_and_downloads_follow_the_reader(job, client_as, language):
    def shown(client):
        address = f"/admin/jobs/job/{job.pk}/"
        lines = csv.reader(io.StringIO(client.get(f"{address}download/rejected.csv/").getvalue().decode("utf-8-sig")))
        sheet = openpyxl.load_workbook(io.BytesIO(client.get(f"{address}download/rejected.xlsx/").getvalue())).active
        names, *rows = lines
        headings, *cells = sheet.values
        reasons = [row[2] for row in client.get(f"{address}change/").context["previews"]["rejected"].rows]
        assert names == ["_sheet", "_row", "_reason", "sku", "price"]
        assert reasons == [row[2] for row in rows] == [row[1] for row in cells]
        return [*reasons, *headings[:2], sheet.title]

    member = client_as("member")
    english = shown(member)
    assert set(english) >= set(ENGLISH)
    member.defaults["HTTP_ACCEPT_LANGUAGE"] = language
    assert shown(member) == list(map(in_made_up_words, english))
    reviewer = Reviewer(member, job)
    assert "is not a number" not in reviewer.text + reviewer.preview(4, "still wrong")["html"]
    del member.defaults["HTTP_ACCEPT_LANGUAGE"]
    assert shown(member) == english


def test_each_row_keeps_its_own_message_and_an_earlier_release_its_words(language):
    messages = [Message("unreadable_price.date", value="soon"), Message("unreadable_price.units", values=["1", "2"])]
    ids = arrays.as_index(pa.array([-1, -2]))
    faults = fault_table(Fault.of_each(ids < 0, messages), ids, None)
    earlier = pa.table({"_id": [3, 3], "cause": ["Odd.", "Bad."], "reason": ["It is odd.", "It is bad."]})
    with translation.override(language):
        expected = list(map(in_made_up_words, messages))
        assert Reasons(faults).of(ids).to_pylist() == expected == list(map(stored_reason, faults.to_pylist()))
        assert Reasons(earlier).of(arrays.as_index(earlier["_id"])[:1]).to_pylist() == ["It is odd. It is bad."]


def test_a_report_on_prices_follows_the_reader(organization, client_as, language):
    supplier, viewer = suppliers.add_supplier(organization), client_as("viewer")
    suppliers.deliver(supplier, "sku,price\nA,1\nB,2\n")
    job = suppliers.deliver(supplier, "sku,price\nA,1.01\nB,2\nC,3\n")

    def rows(code):
        book = viewer.get(f"/admin/jobs/job/{job.pk}/report.xlsx", headers={"Accept-Language": code}).getvalue()
        return list(openpyxl.load_workbook(io.BytesIO(book)).active.values)

    english, translated = rows("en"), rows(language)
    assert [row[2] for row in english] == ["Change", "Dearer", "Added"]
    assert [row[2] for row in translated] == [made_up(row[2]) for row in english]
    assert [row[3:7] for row in translated[1:]] == [row[3:7] for row in english[1:]]
