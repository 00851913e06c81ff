"""A large file's dry run and explanations answer without waiting for the whole file."""

import json

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from imports.jobs import first_rows
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job
from tests.admin.reviewing import Reviewer
from tests.admin.test_project_dry_runs import CLEANING, MAPPING, editor, finish, start
from tests.admin.test_review import CONTENT, STEPS
from tests.engine.helpers import workbook
from transformations.review import trace
from transformations.suggest.formats import sample, workbook_sample


def test_a_dry_run_shows_the_first_rows_and_says_so_until_it_has_tried_all(client_as, organization, monkeypatch):
    client, store, meanwhile = client_as("manager"), Attempt.store, []
    started = start(client, organization, editor(MAPPING), editor(CLEANING))

    def look_and_store(attempt, result):
        meanwhile.extend(client.get(started.json()[page]) for page in ("progress", "dry_run_result"))
        return store(attempt, result)

    monkeypatch.setattr(first_rows, "FIRST_BYTES", 40)
    monkeypatch.setattr(Attempt, "store", look_and_store)
    job, page = finish(client, started)
    assert meanwhile[0].json()["has_first_rows"]
    assert "This covers only the first 4 rows" in meanwhile[1].text
    assert "4 rows in, 4 out." in meanwhile[1].text
    assert "covers only" not in page
    assert (job.rows_read, job.rows_rejected) == (32, 1)
    assert "has_first_rows" not in client.get(reverse("admin:jobs_job_progress", args=[job.pk])).json()


ROWS = [["Ref", "Price"], *([f"A{n}", f"{n},5"] for n in range(400))]
RECORDS = "".join(f"<item><Ref>{ref}</Ref><Price>{price}</Price></item>\n" for ref, price in ROWS[1:] * 30)
JOINED = {"sheets": [{"name": "A", "columns": [None]}, {"name": "B", "columns": [None], "join": {"on": ["Ref"]}}]}


@pytest.mark.parametrize(
    ("file_type", "params", "first_place"),
    [
        ("excel", {"sheets": [{"name": "A", "columns": [None]}]}, "row 2"),
        ("xml", {"sources": [{"root_paths": [["item"]], "columns": [None]}]}, "…"),
        ("excel", JOINED, None),
    ],
)
def test_a_workbook_and_xml_show_first_rows_unless_they_are_joined(
    client_as, organization, monkeypatch, file_type, params, first_place
):
    sheets = {"A": ROWS, "B": [["Ref", "Stock"], *ROWS[:0:-1]]} if params is JOINED else {"A": ROWS}
    content = workbook(**sheets) if file_type == "excel" else f"<all>{RECORDS}</all>".encode()
    client, shown = client_as("manager"), []
    monkeypatch.setattr(first_rows, "FIRST_BYTES", 40)
    monkeypatch.setattr(sample, "TEXT_BYTES", 3000)
    monkeypatch.setattr(workbook_sample, "SHEET_BYTES", 3000)
    monkeypatch.setattr(Attempt, "show_meanwhile", lambda attempt, report: shown.append(report["first_rows"]))
    unsaved = file_type, json.dumps(params)
    job, _page = finish(client, start(client, organization, unsaved, subject="format", content=content))
    assert job.status == "done", job.error
    assert [each["walkthrough"][0]["places"][0] for each in shown] == [first_place] * bool(first_place)
    for each in shown:
        assert 0 < each["rows"]["read"] < job.rows_read
        assert each["walkthrough"][0]["columns"] == job.report["walkthrough"][0]["columns"]


@pytest.mark.parametrize("is_corrected", [False, True])
def test_a_large_jobs_cell_is_explained_without_its_upload(
    client_as, make_project, make_job, monkeypatch, is_corrected
):
    monkeypatch.setattr(trace, "TRACED_CELLS", 1)
    anna = Reviewer(client_as("member"), job := make_job(make_project(*STEPS), CONTENT))
    if is_corrected:
        anna.fix(3, "7")
        anna.apply()
    default_storage.delete(job.uploads[0].file.name)
    row, values = (1, ["n/a", "7", "14"]) if is_corrected else (0, ["1.25", "2.5"])
    answer = anna.ask("explain", "?column=1", row=row, column=1)
    assert all(f">{value}<" in answer["html"] for value in values)
    assert anna.post("explain", row=row, column=0).json()["id"] == answer["id"]
    assert Job.objects.filter(kind="explanation").count() == 1
