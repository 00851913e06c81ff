"""The real remote worker, with servers that hang, a second scheduler, and a kill."""

import subprocess
from contextlib import ExitStack

import psutil
import pytest

from tests.e2e.api import Api, new_token
from tests.e2e.service import Redis, Service, wait_for
from tests.remotes.servers import HOST, HttpServer, Page

pytestmark = pytest.mark.long
PRICES = Page(b"sku,price\nA,1\n")


def add_source(api, url, schedule=""):
    project = api.add("projects/", name=url, key=["sku"])
    return api.add("sources/", supplier=api.add("suppliers/", name=url, project=project), url=url, schedule=schedule)


def outcome(api, source):
    [entry] = wait_for(lambda: api.get(f"sources/{source}/log/").json()["results"], "the fetch")
    return api.finished(entry["job"])["status"]


@pytest.mark.parametrize("broker", ["embedded", "redis"])
def test_dead_servers_delay_nobody_else_and_nothing_is_fetched_twice_or_lost(tmp_path, broker):
    with ExitStack() as stack:
        web = stack.enter_context(HttpServer())
        variables = {"SDM_ALLOWED_PRIVATE_HOSTS": HOST, "SDM_LOST_AFTER_SECONDS": "4", "SDM_REMOTE_THREADS": "8"}
        variables["SDM_BROKER_URL"] = stack.enter_context(Redis(tmp_path)).url if broker == "redis" else ""
        service = stack.enter_context(Service(tmp_path, SDM_REMOTE_SILENCE_SECONDS="600", **variables))
        second = stack.enter_context(subprocess.Popen([*service.program, "scheduler"], env=service.environment))
        stack.callback(second.terminate)
        slow, other = (Api(service.url, new_token(service, name)) for name in ("Slow", "Other"))

        web.pages |= {f"/{number}": Page(fault="hang") for number in range(10)} | {"/good": PRICES}
        hanging = [add_source(slow, f"{web.url}/{number}") for number in range(10)]
        for source in hanging:
            slow.post(f"sources/{source}/fetch/")
        wait_for(lambda: len(web.requests) == 4, "the hanging fetches")
        scheduled = add_source(other, f"{web.url}/good", "* * * * *")
        assert outcome(other, scheduled) == "done"
        other.patch(f"sources/{scheduled}/", json={"is_paused": True})
        assert slow.finished(slow.upload("jobs/", PRICES.body, supplier=1))["status"] == "done"
        assert [request.path for request in web.requests[4:]] == ["/good"]

        web.pages |= dict.fromkeys(web.pages, PRICES)
        children = psutil.Process(service.process.pid).children()
        [worker] = [c for c in children if any(line.raddr[1:] == (web.port,) for line in c.net_connections())]
        worker.kill()
        wait_for(lambda: all(slow.get(f"sources/{each}/log/").json()["count"] for each in hanging), "the new worker")
        assert len(web.requests) == 4 + 1 + 10
        assert [outcome(slow, source) for source in hanging[1:]] == ["done"] * 9
