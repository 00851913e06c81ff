"""Picture links are checked after the job, on a real server."""

import pytest

from imports.picture_links.models import Checker, Link
from tests.remotes.servers import HttpServer, Line, Page, work_here
from tests.worker import react_here

STEP = {"type": "link_check", "columns": ["image"]}


@pytest.fixture
def server(settings):
    settings.SDM_ALLOWED_PRIVATE_HOSTS, settings.SDM_LINK_CHECKS_PER_SECOND = ["127.0.0.1"], 10_000
    with HttpServer() as server:
        server.pages = {"/good": Page(b"x"), "/page": Page(headers={"Content-Type": "text/html"})}
        server.pages |= {"/moved": Page(status=302, headers={"Location": "/good"}), "/busy": Page(status=429)}
        yield server


@pytest.fixture
def check(make_project, make_job):
    project = make_project(STEP)

    def check(*cells):
        job = make_job(project, ("sku;image\n" + "".join(f"A{n};{cell}\n" for n, cell in enumerate(cells))).encode())
        react_here()
        work_here()
        return job

    return check


def test_the_job_shows_its_broken_links_and_asks_for_none_twice(server, check, client_as):
    cells = [f"{server.url}/good|{server.url}/gone", f"{server.url}/page", f"{server.url}/moved", "local.jpg"]
    job, client = check(*cells, cells[0]), client_as("viewer")
    assert job.status == "done" and "Links checked: 4 of 4. Broken: 2." in client.get(job.get_absolute_url()).text
    lines = client.get(f"/admin/jobs/job/{job.pk}/broken-links/").getvalue().decode().splitlines()[1:]
    assert [line.split(",")[0] for line in lines] == [f"{server.url}/gone", f"{server.url}/page"]
    asked = len(server.requests)
    assert "Broken: 2." in client.get(check(*cells).get_absolute_url()).text
    assert len(server.requests) == asked == 5


def test_a_busy_host_is_left_alone(server, check):
    check(*(f"{server.url}/{name}" for name in ("good", "busy", "later")))
    work_here()
    assert len(server.requests) == 2 and Checker.objects.get().run_at == Link.objects.latest("pk").check_at
    assert not Link.objects.exclude(problem="").exists()


@pytest.mark.parametrize("fault", ["hang", "cut"])
def test_a_dead_host_is_tried_three_times(server, check, settings, fault):
    settings.SDM_REMOTE_SILENCE_SECONDS = 0.1
    with Line(server.port) as line:
        line.fault = fault
        check(*(f"http://127.0.0.1:{line.port}/{n}" for n in range(60)))
    assert line.connections == 3 and Link.objects.filter(check_at=None).exclude(problem="").count() == 60


def test_a_private_address_is_not_asked(server, check, settings):
    settings.SDM_ALLOWED_PRIVATE_HOSTS = []
    check(f"{server.url}/good")
    assert (server.requests, Link.objects.get().problem.code) == ([], "remote_refused")
