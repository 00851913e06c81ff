"""Workers write workbooks, and those who wait for one hold up nobody."""

import io
import socket
import time
from concurrent.futures import ThreadPoolExecutor

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from sdm.management.commands.web import DESKS
from tests.e2e.rig import Rig, articles
from tests.e2e.service import wait_for


@pytest.fixture(scope="module")
def rig(service):
    return Rig(service)


@pytest.fixture
def job(rig):
    job = rig.upload(articles(1000))
    assert rig.outcome(job) == "done"
    return job


@pytest.fixture(scope="module")
def quick_worker(rig):
    dry_run = rig.api.upload("dry-runs/", articles(1), project=rig.project)
    assert rig.outcome(dry_run) == "done"
    return rig.process_of(dry_run).parent().parent()


@pytest.fixture
def paused_worker(quick_worker, job):
    time.sleep(0.3)  # a worker that is frozen while it writes would hold the database
    quick_worker.suspend()
    yield quick_worker
    quick_worker.resume()


def test_many_who_ask_get_one_workbook_and_hold_no_desk(rig, job, paused_worker):
    with ThreadPoolExecutor(3 * DESKS) as people:
        path = f"jobs/{job}/download/output.xlsx/"
        clicks = [people.submit(rig.new_client().get, path) for _ in range(3 * DESKS)]
        try:
            wait_for(lambda: f"job {job + 1}: submitted" in rig.service.log, "the workbook's job")
            assert rig.outcome(following := rig.upload()) == "done"
            assert not any(click.done() for click in clicks)
        finally:
            paused_worker.resume()
    [content] = {click.result().content for click in clicks}
    assert (following, len(rig.attempts(job + 1))) == (job + 2, 1)
    assert load_workbook(io.BytesIO(content), read_only=True).active.max_row == 1001


def test_a_client_that_has_gone_is_not_waited_for(rig, job, paused_worker):
    with socket.create_connection(("127.0.0.1", rig.service.port), timeout=20) as client:
        headers = f"Host: localhost\r\nAuthorization: Token {rig.token}"
        client.sendall(f"GET /api/v1/jobs/{job}/download/output.xlsx/ HTTP/1.1\r\n{headers}\r\n\r\n".encode())
        wait_for(lambda: f"job {job + 1}: submitted" in rig.service.log, "the workbook's job")
        client.shutdown(socket.SHUT_WR)
        assert client.recv(100).startswith(b"HTTP/1.1 400")


def test_a_page_shows_progress_and_then_downloads(page, job, paused_worker):
    page.goto(f"/admin/jobs/job/{job}/change/")
    page.get_by_role("link", name="Download Excel").click()
    expect(page.get_by_role("status")).to_contain_text("number 1 in the queue")
    with page.expect_download() as download:
        paused_worker.resume()
    assert load_workbook(io.BytesIO(download.value.path().read_bytes())).active["B1001"].value == "bolt"
    expect(page.get_by_role("status")).to_contain_text("The file is ready")
    page.get_by_role("link", name="Back").click()
    expect(page.get_by_role("link", name="Download CSV")).to_be_visible()
