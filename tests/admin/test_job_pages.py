"""Uploading, the job's page, and its downloads."""

import io

import openpyxl
import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.db import connection
from django.test.utils import CaptureQueriesContext

from imports.files.models import InputFormat, OutputFormat, Upload
from imports.jobs.models import Job
from tests.worker import run_here

JOBS = "/admin/jobs/job/"
AS_NUMBER = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
ONE_BAD_ROW = b"sku,price\n007,1.50\n008,ask us\n"


@pytest.fixture
def member(client_as):
    return client_as("member")


@pytest.fixture
def formats(organization):
    def add(name, column):
        params = {"columns": [{"name": column}]}
        return InputFormat.objects.create(organization=organization, name=name, file_type="csv", params=params)

    return {"misfit": add("With EAN", "ean").pk, "first": add("Codes", "sku").pk, "later": add("Prices", "price").pk}


def upload(client, project, content=ONE_BAD_ROW, **fields):
    return client.post(f"{JOBS}add/", {"project": project.pk, "file": SimpleUploadedFile("a.csv", content), **fields})


def download(client, job, name):
    return client.get(f"{JOBS}{job.pk}/download/{name}/").getvalue()


def cells(workbook):
    return list(openpyxl.load_workbook(io.BytesIO(workbook)).worksheets[0].values)


@pytest.mark.parametrize(
    ("choice", "header", "says"),
    [("", "sku", "With EAN"), ("later", "price", "<strong>Prices"), ("none", "sku,price", "as a plain table")],
)
def test_the_format_is_automatic_chosen_or_none(member, make_project, formats, choice, header, says):
    response = upload(member, make_project(), input_format=formats.get(choice, choice))
    job = run_here(Job.objects.get())
    assert download(member, job, "output.csv").decode("utf-8-sig").splitlines()[0] == header
    assert says in member.get(response.url).text


def test_a_chosen_format_that_does_not_fit_refuses_the_file_which_is_kept(member, make_project, formats):
    response = upload(member, make_project(), input_format=formats["misfit"])
    job = run_here(Job.objects.get())
    assert (job.status, job.fault) == ("failed", "file")
    assert "ean" in job.error
    assert "This file was refused" in member.get(response.url).text
    assert member.get(f"{JOBS}{job.pk}/download/output.csv/").status_code == 404
    assert member.get(f"{JOBS}{job.pk}/upload/{job.uploads[0].pk}/").getvalue() == ONE_BAD_ROW


def test_a_file_over_the_limit_is_refused_on_the_form(member, make_project, settings):
    settings.SDM_LIMITS = {"file_bytes": 10}
    assert "the limit is 10 bytes" in upload(member, make_project()).text
    assert not Upload.objects.exists()


def test_a_request_far_over_the_limit_is_refused_unread(client, db):
    response = client.generic("POST", f"{JOBS}add/", CONTENT_LENGTH=str(6 * 10**9))
    assert (response.status_code, response.text) == (413, "This upload is too large. The limit is 5 GB.")


def test_downloads(client_as, organization, make_project, make_job):
    project, viewer = make_project(AS_NUMBER), client_as("viewer")
    params = {"separator": ";", "decimal_separator": ","}
    project.output_formats.add(OutputFormat.objects.create(organization=organization, name="Für ERP", params=params))
    job = make_job(project, ONE_BAD_ROW)

    assert (job.status, job.rows_read, job.rows_output, job.rows_rejected) == ("review", 2, 1, 1)
    assert download(viewer, job, "output.csv").decode("utf-8-sig").splitlines() == ["sku,price", "007,1.5"]
    assert download(viewer, job, "Für ERP.csv").decode().splitlines() == ["sku;price", "007;1,5"]
    assert download(viewer, job, "rejected.csv").decode("utf-8-sig").splitlines()[1].endswith("008,ask us")
    assert cells(download(viewer, job, "output.xlsx"))[1][0] == "007"
    assert download(viewer, job, "output.xlsx") == download(viewer, job, "output.xlsx")
    assert "ask us" in cells(download(viewer, job, "rejected.xlsx"))[1]
    for name in ("faults.csv", "output.parquet", "..", "other.csv"):
        assert viewer.get(f"{JOBS}{job.pk}/download/{name}/").status_code == 404


def test_a_table_that_excel_cannot_hold_is_explained(member, make_project, make_job):
    job = make_job(make_project(), b"sku,text\n1," + b"x" * 40_000 + b"\n")
    response = member.get(f"{JOBS}{job.pk}/download/output.xlsx/", follow=True)
    assert "32,767" in str(*response.context["messages"])


def test_text_stays_text(member, make_project, make_job):
    content = b"price,<i>sku</i>\n1,<script>x</script>\n<script>y</script>,2\n"
    job = make_job(make_project(AS_NUMBER), content, name='<img src=x>"\r\n\0.csv')
    for page in (job.get_absolute_url(), JOBS):
        text = member.get(page).text
        assert "&lt;img src=x&gt;" in text
        assert not [markup for markup in ("<img src=x", "<script>x", "<script>y", "<i>sku") if markup in text]
    assert member.get(f"{JOBS}{job.pk}/download/output.csv/")["Content-Disposition"].startswith("attachment")
    assert "img" not in job.uploads[0].file.name


@pytest.mark.parametrize(("page", "shown"), [("2", "row-20"), ("99", "row-44"), ("x", "row-0")])
def test_the_preview_is_paged(member, make_project, make_job, page, shown):
    job = make_job(make_project(), "\n".join(["sku", *(f"row-{number}" for number in range(45))]).encode())
    text = member.get(job.get_absolute_url(), {"output": page}).text
    assert f">{shown}<" in text
    assert text.count(">row-") <= 20


def test_cancel_retry_and_accept(member, make_project, make_job):
    job = make_job(make_project(AS_NUMBER), ONE_BAD_ROW, run=False)

    def press(job, action):
        return member.post(f"{JOBS}{job.pk}/{action}/", follow=True).text

    assert member.get(f"{JOBS}{job.pk}/cancel/").status_code == 405
    assert "has not finished yet" in press(job, "retry")
    assert "not waiting for review" in press(job, "accept")
    press(job, "cancel")
    assert run_here(job).status == "cancelled"
    press(job, "retry")
    again = run_here(job.retries.get())
    assert "cannot be cancelled" in press(again, "cancel")
    press(again, "accept")
    again.refresh_from_db()
    assert (again.status, again.closed_by, again.uploads) == ("done", member.user, job.uploads)


def test_a_job_outlives_its_project(client_as, make_project, make_job):
    client, job = client_as("manager"), make_job(make_project(AS_NUMBER))
    assert client.post(f"/admin/jobs/project/{job.project_id}/delete/", {"post": "yes"}).status_code == 302
    text = client.post(f"{JOBS}{job.pk}/retry/", follow=True).text
    assert "The project no longer exists" in text
    assert "Catalogue" in text


@pytest.mark.parametrize("page", [JOBS, f"{JOBS}add/", "/admin/jobs/project/", "/admin/files/inputformat/"])
def test_more_rows_cost_no_more_queries(client_as, organization, make_project, make_job, page):
    client, counts = client_as("admin"), []
    for names in ("ab", "cdefg"):
        for name in names:
            make_job(make_project(AS_NUMBER, name=name), run=False)
            InputFormat.objects.create(organization=organization, name=name, file_type="csv")
        with CaptureQueriesContext(connection) as queries:
            assert client.get(page).status_code == 200
        counts.append(len(queries))
    assert counts[0] == counts[1]
