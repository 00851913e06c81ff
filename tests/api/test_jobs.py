"""Uploads, downloads and the life of a job through the API."""

import json

import pytest
from django.core.files.storage import default_storage

from imports.api import submission
from imports.files.uploads import as_uploads
from imports.jobs.models import Job

AS_NUMBER = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
KEY = {"Idempotency-Key": "delivery-1"}


@pytest.fixture
def project(api):
    return api.add("projects/", name="Prices", steps=[AS_NUMBER])


def download(api, job, name):
    response = api.get(f"jobs/{job['id']}/download/{name}/", headers={"Accept": "text/csv"})
    assert response.streaming
    return response.getvalue()


def stored_uploads(organization):
    return len(default_storage.listdir(f"uploads/{organization.pk}")[1])


def test_an_upload_is_reviewed_downloaded_accepted_and_run_again(api, project):
    api.patch(f"projects/{project}/", {"output_formats": [api.add("output-formats/", name="shop", file_type="jsonl")]})
    response = api.upload("jobs/", b"sku,price\n007,1.50\n008,free\n", project=project)
    assert (response.json()["status"], response.json()["downloads"]) == ("queued", [])
    assert response["Location"] == f"/api/v1/jobs/{response.json()['id']}/"

    job = api.finished(response)
    assert (job["status"], job["progress"], job["format"], job["error"]) == ("review", 1, None, None)
    assert job["rows"] == {"read": 2, "output": 1, "rejected": 1, "filtered": 0}
    files = {name: download(api, job, name) for name in job["downloads"]}
    assert files["output.csv"].decode().splitlines() == ["sku,price", "007,1.5"]
    assert b"008,free" in files["rejected.csv"]
    assert files["output.xlsx"][:2] == files["rejected.xlsx"][:2] == b"PK"
    assert json.loads(files["shop.jsonl"])["sku"] == "007"
    assert api.get(f"jobs/{job['id']}/download/faults.parquet/").status_code == 404

    assert api.post(f"jobs/{job['id']}/accept/").json()["status"] == "done"
    assert api.post(f"jobs/{job['id']}/accept/").status_code == 409
    again = api.finished(api.post(f"jobs/{job['id']}/retry/"))
    assert (again["retry_of"], again["rows"]) == (job["id"], job["rows"])
    assert [found["id"] for found in api.get("jobs/?status=review").json()["results"]] == [again["id"]]


def test_a_waiting_job_can_only_be_cancelled(api, project):
    address = f"jobs/{api.upload('jobs/', project=project).json()['id']}/"
    assert api.post(address + "retry/").status_code == 409
    assert api.get(address + "download/output.csv/").status_code == 404
    assert api.post(address + "cancel/").json()["status"] == "cancelled"
    assert api.post(address + "cancel/").status_code == 409


def test_the_input_format_is_matched_chosen_or_left_out(api, project):
    api.add("input-formats/", name="Fits", file_type="csv", params={"columns": [{"name": "sku"}, None]})
    other = api.add("input-formats/", name="Other", file_type="csv", params={"columns": [{"name": "ean"}]})

    assert api.finished(api.upload("jobs/", project=project))["format"] == "Fits"
    assert api.finished(api.upload("jobs/", project=project, input_format="none"))["format"] is None
    failed = api.finished(api.upload("jobs/", project=project, input_format=other))
    assert (failed["status"], failed["fault"]) == ("failed", "file")
    assert "ean" in failed["error"]


def test_a_dry_run_takes_the_same_choices_of_input_format(api):
    fits = api.add("input-formats/", name="Fits", file_type="csv", params={"columns": [{"name": "sku"}, None]})
    for choice, used in [("", "Fits"), (fits, "Fits"), ("none", None)]:
        job = api.finished(api.upload("dry-runs/", steps="[]", input_format=choice))
        assert (job["status"], job["format"]) == ("done", used)


def test_a_wrong_upload_makes_no_job(api, project, settings):
    assert api.faults(api.upload("jobs/")) == ["project"]
    assert api.faults(api.upload("jobs/", project=project, input_format="Fits")) == ["input_format"]
    assert api.faults(api.upload("jobs/", project=[project, project])) == ["project"]
    assert api.faults(api.upload("jobs/", project=project, file="text")) == ["file"]
    settings.SDM_LIMITS = {"file_bytes": 1000}
    for size in (1001, 4_000_000):
        response = api.upload("jobs/", b"x" * size, project=project)
        assert (response.status_code, "1 kB" in response.json()["detail"]) == (413, True)
    assert not Job.objects.exists()


def test_a_repeated_request_gives_the_first_job(api, api_as, project, organization):
    first = api.finished(api.upload("jobs/", project=project, headers=KEY))
    assert first["rows"]["output"] == 1
    again = api.upload("jobs/", project=project, headers=KEY)
    assert (again.status_code, again.json(), stored_uploads(organization)) == (202, first | {"unchanged": False}, 1)

    assert api.upload("jobs/", b"sku,price\n007,9.50\n", project=project, headers=KEY).status_code == 409
    assert api.upload("jobs/", project=api.add("projects/", name="Other"), headers=KEY).status_code == 409
    assert api_as("member").upload("jobs/", project=project, headers=KEY).json()["id"] != first["id"]


def test_a_repeat_that_overtakes_the_first_request_leaves_one_job(api, project, organization, monkeypatch):
    def overtaken(*args, **kwargs):
        monkeypatch.undo()
        api.upload("jobs/", project=project, headers=KEY)
        return as_uploads(*args, **kwargs)

    monkeypatch.setattr(submission, "as_uploads", overtaken)
    assert api.upload("jobs/", project=project, headers=KEY).json()["id"] == Job.objects.get().pk
    assert stored_uploads(organization) == 1


def test_storage_that_fails_is_a_503_and_no_job(api, project, settings, tmp_path):
    settings.MEDIA_ROOT = tmp_path / "not a folder"
    settings.MEDIA_ROOT.touch()
    assert api.upload("jobs/", project=project).status_code == 503
    assert not Job.objects.exists()


def test_a_dry_run_tries_an_unsaved_format_and_steps(api, project):
    only_sku = {"file_type": "csv", "params": {"columns": [{"name": "sku"}]}}
    job = api.finished(api.upload("dry-runs/", format=json.dumps(only_sku), steps="[]"))
    assert download(api, job, "output.csv").decode().splitlines() == ["sku", "007"]
    assert api.finished(api.upload("dry-runs/", b"price\nfree\n", project=project))["rows"]["rejected"] == 1

    assert api.faults(api.upload("dry-runs/", steps='[{"type": "mapping", "x": 1}]')) == ["steps[0].x"]
    assert api.faults(api.upload("dry-runs/", format='{"file_type": "csv", "params": {"x": 1}}')) == ["format.params.x"]
    assert api.faults(api.upload("dry-runs/", format="{}", list_type="articles")) == [""]
