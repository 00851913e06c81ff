"""A large file's dry run and explanations answer without waiting for the whole file."""

import pytest
from django.core.files.storage import default_storage
from django.urls import reverse

from imports.jobs import first_rows
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job
from tests.admin.reviewing import Reviewer
from tests.admin.test_project_dry_runs import CLEANING, MAPPING, editor, finish, start
from tests.admin.test_review import CONTENT, STEPS
from transformations.review import trace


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
