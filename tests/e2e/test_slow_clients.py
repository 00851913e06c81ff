"""Clients that stall, against one web process on PostgreSQL. It has eight desks, and they are twenty or more."""

import socket
import subprocess
import time
from contextlib import ExitStack, closing, contextmanager, suppress
from http.client import HTTPConnection
from types import SimpleNamespace

import psycopg
import pytest
import requests

from tests.e2e.api import Api, new_token
from tests.e2e.service import MANAGE, Service, free_port, is_listening, wait_for
from tests.postgres import Postgres

CLIENTS = 20
FILE_PART = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n' + b"007\n" * 50_000


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with Postgres() as postgres, Service(tmp_path_factory.mktemp("site"), SDM_DATABASE_URL=postgres.url) as service:
        token = new_token(service, "Slow")
        api = Api(service.url, token)
        rows = b"sku\n" + b"".join(b"%0200d\n" % n for n in range(100_000))  # more than sockets buffer
        job = api.finished(api.upload("jobs/", rows, project=api.add("projects/", name="Plain")))["id"]

        def request(line, *headers, body=b""):
            return "\r\n".join([f"{line} HTTP/1.1", "Host: localhost", *headers, "", ""]).encode() + body

        signed = f"Authorization: Token {token}"
        upload = ("Content-Type: multipart/form-data; boundary=b", "Content-Length: 100000000")
        as_json = ("Content-Type: application/json", "Content-Length: 100")
        stalls = {
            "nothing": b"",
            "headers": b"GET /healthz HTTP/1.1\r\nHost: loc",
            "upload": request("POST /api/v1/jobs/", signed, *upload, body=FILE_PART),
            "refused upload": request("POST /api/v1/jobs/", *upload, body=FILE_PART),
            "json": request("POST /api/v1/projects/", signed, *as_json, body=b'{"name": "Half"}'),
            "download": request(f"GET /api/v1/jobs/{job}/download/output.csv/", signed),
            "goodbye": request("GET /healthz", "Connection: close"),
        }
        yield SimpleNamespace(service=service, api=api, database=postgres.url, stalls=stalls, job=job, size=len(rows))
    assert "Traceback" not in service.log


@contextmanager
def stalled(port, beginnings):
    with ExitStack() as stack:
        clients = [stack.enter_context(socket.create_connection(("127.0.0.1", int(port)), 30)) for _ in beginnings]
        for client, beginning in zip(clients, beginnings, strict=True):
            with suppress(ConnectionError):  # it may have been refused already
                client.sendall(beginning)
        yield clients


def parts(site):
    return list((site.service.data_folder / "tmp").glob("*.upload*"))


def bytes_until_closed(client):
    count = 0
    with suppress(ConnectionError):
        while data := client.recv(2**20):
            count += len(data)
    return count


def test_stalled_clients_hold_up_nobody_and_leave_nothing(site):
    with stalled(site.service.port, list(site.stalls.values()) * CLIENTS), requests.Session() as visitor:
        visitor.trust_env = False
        wait_for(lambda: len(parts(site)) == CLIENTS, "all uploads to begin", 30)
        for path in ("/healthz", "/admin/login/"):
            assert visitor.get(site.service.url + path, timeout=15).status_code == 200
        assert site.api.finished(site.api.upload("jobs/", b"sku\n" * 1_000_000, project=1))["id"] == site.job + 1
        with psycopg.connect(site.database) as database:
            assert (
                database.execute("SELECT count(*) FROM pg_stat_activity WHERE datname = 'postgres'").fetchone()[0] < 20
            )
    wait_for(lambda: not parts(site), "the parts to be deleted", 10)
    assert [site.api.get(f"{name}/").json()["count"] for name in ("jobs", "projects")] == [2, 1]


@pytest.mark.long
def test_a_silent_client_is_dropped_and_a_slow_one_is_not(site, tmp_path):
    port = free_port()
    command = [*MANAGE, "web", "--bind", f"127.0.0.1:{port}", "--idle-seconds", "2"]
    with (
        (tmp_path / "log").open("w") as log,
        subprocess.Popen(command, env=site.service.environment, stderr=log) as web,
    ):
        try:
            wait_for(lambda: is_listening(port), "the web server")
            with stalled(port, list(site.stalls.values())) as silent, stalled(port, [b""]) as (slow,):
                for piece in (b"GET ", b"/healthz ", b"HTTP/1.1\r\n", b"Host: ", b"localhost", b"\r\n", b"\r\n"):
                    time.sleep(1)
                    slow.sendall(piece)
                assert slow.recv(100).startswith(b"HTTP/1.1 200")
                assert max(map(bytes_until_closed, silent)) < site.size
                assert not parts(site)
        finally:
            web.terminate()
    assert "Traceback" not in (tmp_path / "log").read_text()


@pytest.mark.long
def test_a_program_that_polls_keeps_its_connection(site):
    with closing(HTTPConnection("127.0.0.1", int(site.service.port), timeout=15)) as client:
        for pause in (0, 4):
            time.sleep(pause)
            client.request("GET", "/healthz")
            response = client.getresponse()
            assert (response.status, bool(response.read())) == (200, True)


def test_no_work_is_done_for_a_client_that_left_while_it_waited(site):
    """A lock on the tokens keeps all desks busy."""
    token = site.api.headers["Authorization"]
    call = f"GET /api/v1/projects/ HTTP/1.1\r\nHost: localhost\r\nAuthorization: {token}\r\n\r\n".encode()
    waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with psycopg.connect(site.database) as database:
        database.execute("LOCK accounts_apitoken")
        with stalled(site.service.port, [call] * 8) as busy:
            wait_for(lambda: database.execute(waiting).fetchone()[0] == 8, "all desks to be taken")
            with stalled(site.service.port, [call]) as (gone,):
                gone.shutdown(socket.SHUT_WR)
                time.sleep(1)
                database.commit()
                assert [client.recv(12) for client in (busy[0], gone)] == [b"HTTP/1.1 200", b"HTTP/1.1 400"]
