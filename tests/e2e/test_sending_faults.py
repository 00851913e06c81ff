"""All of SDM is killed between publishing and sending, and again while it sends. No call or file is lost."""

import psutil
import pytest
from standardwebhooks import Webhook

from tests.admin.suppliers import prices
from tests.e2e.rig import has_ended
from tests.e2e.service import wait_for
from tests.e2e.test_faults import IMPATIENT, started
from tests.remotes.servers import HOST, PASSWORD, HttpServer, Line, Page, SftpServer
from tests.sending.receivers import rows_in

pytestmark = pytest.mark.long


def freeze_all_but_the_web_and_the_jobs(rig):
    needed = rig.idle_process().parents()
    children = sorted(
        psutil.Process(rig.service.process.pid).children(), key=lambda each: (each.create_time(), each.pid)
    )
    for child in children[1:]:  # the web server starts first
        if child not in needed:
            with rig.database_locked():  # so that none is frozen with the lock in its hands
                for process in (child, *child.children(recursive=True)):
                    process.suspend()


def kill_and_start_again(rig):
    """The broker loses its messages too."""
    serve = psutil.Process(rig.service.process.pid)
    for process in (processes := [serve, *serve.children(recursive=True)]):
        process.kill()
    rig.service.process.wait()
    wait_for(lambda: all(map(has_ended, processes)), "the processes to end")
    rig.redis.stop(), rig.redis.start(), rig.service.start()
    rig.api = rig.new_client()


def test_a_kill_loses_no_call_and_no_file(tmp_path):
    (inbox := tmp_path / "inbox").mkdir()
    settings = IMPATIENT | {
        "SDM_ALLOWED_PRIVATE_HOSTS": HOST,
        "SDM_PUSH_QUIET_SECONDS": "0",
        "SDM_MAX_JOB_SECONDS": "60",
    }
    with (
        HttpServer() as web,
        SftpServer(inbox) as ssh,
        Line(ssh.port) as line,
        started(tmp_path, "redis", **settings) as rig,
    ):
        project = rig.api.add("projects/", name="Articles", key=["sku"])
        supplier = rig.api.add("suppliers/", name="Volta", project=project)
        address = {"url": f"sftp://{HOST}:{line.port}/", "username": "sdm", "password": PASSWORD}
        destination = rig.api.add("destinations/", name="ERP", project=project, content="changes", **address)
        wait_for(lambda: not rig.api.get(f"destinations/{destination}/").json()["next_try"], "the first look")
        freeze_all_but_the_web_and_the_jobs(rig)
        hook = rig.api.post("webhooks/", json={"url": f"{web.url}/", "events": ["version.published"]}).json()

        many = {f"article-{number}": 1 for number in range(5000)}
        for change in ({}, {"article-7": 2}):
            assert rig.outcome(rig.api.upload("jobs/", prices(**many | change).encode(), supplier=supplier)) == "done"
        assert (web.requests, line.connections) == ([], 0)
        web.pages["/"], line.fault, line.cut_after = Page(fault="hang"), "hang", 50_000
        kill_and_start_again(rig)

        wait_for(lambda: web.requests and list(inbox.glob(".*.part")), "both to be under way")
        assert list(inbox.glob("*.csv")) == []
        web.pages["/"], line.fault = Page(), None
        kill_and_start_again(rig)

        def calls():
            return [call["state"] for call in rig.api.get(f"webhooks/{hook['id']}/calls/").json()["results"]]

        wait_for(lambda: calls() == ["delivered"] * 2, "the calls")
        wait_for(lambda: not rig.api.get(f"destinations/{destination}/").json()["next_try"], "the files")
    bodies = [Webhook(hook["secret"]).verify(call.body, dict(call.headers)) for call in web.requests]
    heard = {
        (call.headers["webhook-id"], body["data"]["number"]) for call, body in zip(web.requests, bodies, strict=True)
    }
    assert len(bodies) > len(heard) and sorted(number for _, number in heard) == [1, 2]
    received = {row["sku"]: int(row["price"]) for file in sorted(inbox.iterdir()) for row in rows_in(file.read_bytes())}
    assert received == many | {"article-7": 2}
