"""A worker writes each workbook once. People see progress meanwhile, and programs wait for the file."""

import pytest

from imports.jobs import workbook_downloads, workbooks
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job
from tests.admin.lists import add_list, articles, deliver, page_of
from tests.worker import write_workbooks_here

BROWSER = {"Accept": "text/html"}


@pytest.fixture(params=["output", "rejected", "version"])
def address(request, organization, make_project, make_job):
    if request.param == "version":
        master_list = add_list(organization)
        return page_of(master_list, "export", deliver(master_list, articles(2)).version.pk, "xlsx")
    return f"/admin/jobs/job/{make_job(make_project()).pk}/download/{request.param}.xlsx/"


def test_all_who_ask_follow_one_job(client_as, address, monkeypatch):
    monkeypatch.setattr(workbook_downloads, "PAGE_AFTER_SECONDS", 0)
    viewer = client_as("viewer")
    assert all("number 1 in the queue" in viewer.get(address, headers=BROWSER).text for _ in range(3))
    assert [job.status for job in write_workbooks_here()] == ["done"]
    assert viewer.get(address, headers=BROWSER).getvalue().startswith(b"PK")
    assert Job.objects.filter(kind="workbook").count() == 1


def test_a_browser_gets_a_quick_workbook_with_no_page_between(client_as, address):
    assert client_as("viewer").get(address, headers=BROWSER).getvalue().startswith(b"PK")


def test_a_cap_is_named_to_all_who_waited(client_as, address, monkeypatch):
    def stop_at_the_cap(seconds):
        Attempt.claim(Job.objects.get(kind="large_workbook").pk, "only").fail("system", "Over the memory limit.")
        return True

    monkeypatch.setattr(workbooks, "LARGE_CELLS", 0)
    monkeypatch.setattr(workbook_downloads, "sleep", stop_at_the_cap)
    viewer = client_as("viewer")
    for _ in range(2):
        assert "take it as CSV instead. Over the memory limit." in viewer.get(address, follow=True).text


def test_waiting_ends_when_no_worker_is_running(client_as, address, monkeypatch, settings):
    settings.SDM_LOST_AFTER_SECONDS = 0
    monkeypatch.setattr(workbook_downloads, "sleep", lambda seconds: True)
    viewer = client_as("viewer")
    viewer.raise_request_exception = False
    assert viewer.get(address).status_code == 503
