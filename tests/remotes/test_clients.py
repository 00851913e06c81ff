"""The HTTP and SFTP clients, against real servers on loopback."""

import gzip
import socket
from io import BytesIO

import pytest

from imports.remotes import http, sftp
from imports.remotes.addresses import Address
from imports.remotes.credentials import Credentials
from imports.remotes.errors import RemoteError
from tests.remotes.servers import HOST, PASSWORD, HttpServer, Line, Page

LOGIN = Credentials("sdm", PASSWORD)


def get(url, credentials=LOGIN, seconds=10):
    with http.request("GET", Address(url, credentials), seconds=seconds, redirects=3) as answer:
        answer.check()
        answer.save(file := BytesIO(), 10_000)
    return file.getvalue()


def failure(call, *args, **kwargs):
    with pytest.raises(RemoteError) as caught:
        call(*args, **kwargs)
    return caught.value.message.key


@pytest.mark.parametrize("host", [HOST, "localhost", "2130706433", "127.1", "[::ffff:127.0.0.1]"])
def test_loopback_is_refused_by_default(web, settings, host):
    settings.SDM_ALLOWED_PRIVATE_HOSTS = []
    assert failure(get, f"http://{host}:{web.port}/") == "remote_refused"
    assert web.requests == []


def test_a_redirect_is_guarded_too(web, settings):
    settings.SDM_ALLOWED_PRIVATE_HOSTS = ["localhost"]
    web.pages["/a"] = Page(status=302, headers={"Location": f"{web.url}/b"})
    assert failure(get, f"http://localhost:{web.port}/a") == "remote_refused"
    assert [request.path for request in web.requests] == ["/a"]


def test_a_name_is_resolved_once(web, monkeypatch):
    asked, resolve = [], socket.getaddrinfo
    monkeypatch.setattr(socket, "getaddrinfo", lambda host, *a, **k: asked.append(host) or resolve(HOST, *a, **k))
    web.pages["/"] = Page(b"ok")
    assert get(f"http://feed.test:{web.port}/") == b"ok"
    assert (asked.count("feed.test"), web.requests[0].headers["Host"]) == (1, f"feed.test:{web.port}")


def test_credentials_stay_with_their_server_and_no_proxy_is_used(web, monkeypatch):
    with HttpServer() as other, HttpServer() as proxy:
        monkeypatch.setenv("http_proxy", proxy.url)
        web.pages["/a"] = Page(status=302, headers={"Location": "/ä b".encode().decode("latin-1")})
        web.pages["/%C3%A4%20b"] = Page(status=307, headers={"Location": f"{other.url}/c"})
        other.pages["/c"] = Page(b"ok")
        assert get(f"{web.url}/a") == b"ok"
    assert ["Authorization" in request.headers for request in web.requests + other.requests] == [True, True, False]
    assert proxy.requests == []


@pytest.mark.parametrize(
    ("page", "key"),
    [
        (Page(fault="hang"), "remote_timeout.silent"),
        (Page(b"x" * 9000, fault="drip"), "remote_timeout"),
        (Page(b"x" * 9000, fault="cut"), "remote_cut_off"),
        (Page(b"x" * 10_001), "remote_too_large"),
        (Page(b"x" * 10_001, fault="unsized"), "remote_too_large"),
        (Page(gzip.compress(b"x" * 1_000_000), headers={"Content-Encoding": "gzip"}), "remote_too_large"),
        (Page(status=401), "remote_login.http"),
        (Page(status=503), "remote_status"),
        (Page(status=302, headers={"Location": "/"}), "remote_redirect"),
        (Page(status=302, headers={"Location": "file:///prices.csv"}), "remote_address"),
    ],
)
def test_each_failure_of_http_has_its_message(web, settings, page, key):
    settings.SDM_REMOTE_SILENCE_SECONDS = 0.2 if page.fault == "hang" else 10
    web.pages["/"] = page
    assert failure(get, web.url, seconds=0.3 if page.fault == "drip" else 10) == key


def copy(url, credentials=LOGIN, host_key="", pin=lambda fingerprint: None):
    with sftp.session(Address(url, credentials, host_key), 10, pin) as server:
        server.upload(BytesIO(b"x" * 600_000), "/a.part")
        server.rename("/a.part", "/a.csv")
        server.download("/a.csv", file := BytesIO(), 1_000_000)
        return [(entry.name, entry.size) for entry in server.files("/")], len(file.getvalue())


def test_sftp_pins_the_first_key_and_accepts_any_of_the_servers_own(ssh):
    pinned, key = [], Credentials("sdm", private_key=ssh.client_key.export_private_key().decode())
    assert copy(ssh.url, key, pin=pinned.append) == ([("a.csv", 600_000)], 600_000)
    fingerprints = [key.get_fingerprint() for key in ssh.host_keys]
    assert pinned[0] in fingerprints
    assert all(copy(ssh.url, host_key=fingerprint) for fingerprint in fingerprints)


def test_a_server_with_another_key_is_sent_no_password(ssh):
    assert failure(copy, ssh.url, host_key=ssh.client_key.get_fingerprint()) == "remote_host_key"
    assert ssh.passwords == []
    assert failure(copy, ssh.url, Credentials("sdm", "wrong")) == "remote_login"


@pytest.mark.parametrize(
    ("fault", "after", "key"),
    [
        ("refuse", 0, "remote_unreachable"),
        ("hang", 0, "remote_timeout.silent"),
        ("hang", 300_000, "remote_timeout.silent"),
        ("cut", 0, "remote_cut_off"),
        ("cut", 300_000, "remote_cut_off"),
    ],
)
def test_each_failure_of_sftp_has_its_message(ssh, settings, fault, after, key):
    settings.SDM_REMOTE_SILENCE_SECONDS = 0.3 if fault == "hang" else 10
    with Line(ssh.port) as line:
        line.fault, line.cut_after = fault, after
        assert failure(copy, f"sftp://{HOST}:{line.port}") == key
