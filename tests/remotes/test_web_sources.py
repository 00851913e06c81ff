"""Sources at a web address."""

import ssl
from datetime import timedelta
from email.utils import formatdate
from itertools import count

import pytest
from django.utils import timezone

from tests.admin.suppliers import live, prices
from tests.remotes.fetching import add_source, delivered, fetch
from tests.remotes.servers import HOST, HttpServer, Line, Page
from tests.worker import run_here

PRICES = prices(A=10, B=20)


def look_again(source):
    source.seen.update(noticed_at=timezone.now() - timedelta(minutes=1))
    return fetch(source)


def test_a_file_is_delivered_once_and_again_when_it_changes(web, supplier):
    def page(request):
        tag = f'"{len(content)}"'
        headers = {"ETag": tag, "Content-Disposition": "attachment; filename*=UTF-8''..%2FPr%C3%A9.csv"}
        return Page(status=304) if request.headers["If-None-Match"] == tag else Page(content.encode(), headers=headers)

    content, web.pages["/feed"] = PRICES, page
    source = add_source(supplier, f"{web.url}/feed?key=abc")
    assert [fetch(source), fetch(source)] == ["fetched", "fetched.nothing_new"]
    content = prices(A=10.5, B=20)
    assert fetch(source) == "fetched"
    assert delivered(supplier) == [("Pré.csv", PRICES), ("Pré.csv", content)]
    assert [run_here(job).channel for job in supplier.jobs.order_by("pk")] == ["fetch", "fetch"]
    assert (live(supplier), web.requests[0].path) == ({"A": "10.5", "B": "20"}, "/feed?key=abc")


def test_the_same_bytes_make_no_job_even_after_a_failure_or_another_delivery(web, supplier):
    web.pages |= {"/a.csv": Page(b"no key\n1\n"), "/b.csv": Page(PRICES.encode())}
    first, second = (add_source(supplier, f"{web.url}/{name}.csv") for name in "ab")
    fetch(first)
    assert run_here(supplier.jobs.get()).status == "failed"
    assert [fetch(second), fetch(first), fetch(second)] == ["fetched", "fetched.unchanged", "fetched.unchanged"]
    assert supplier.jobs.count() == 2


def test_a_file_that_is_being_written_is_taken_only_when_it_stays_the_same(web, supplier):
    source = add_source(supplier, f"{web.url}/a.csv")
    for length in (12, 15, 17, len(PRICES)):
        web.pages["/a.csv"] = Page(PRICES[:length].encode(), headers={"Last-Modified": formatdate(usegmt=True)})
        assert look_again(source) == "fetched.watching"
    assert (fetch(source), delivered(supplier)) == ("fetched.watching", [])  # a double click is no second look
    assert source.run_at < timezone.now() + timedelta(minutes=1)
    assert (look_again(source), source.run_at, delivered(supplier)) == ("fetched", None, [("a.csv", PRICES)])


def test_an_answer_without_a_length_must_come_twice(web, supplier):
    source = add_source(supplier, f"{web.url}/a.csv")
    for content in (PRICES[:14], PRICES, PRICES[:16], PRICES, PRICES):
        assert delivered(supplier) == []
        web.pages["/a.csv"] = Page(content.encode(), fault="unsized")
        look_again(source)
    assert delivered(supplier) == [("a.csv", PRICES)]


@pytest.mark.parametrize(("fault", "last"), [(None, "fetched"), ("unsized", "fetch_changing")])
def test_a_feed_that_is_made_for_each_request(web, supplier, fault, last):
    numbers, fresh = count(1), {"Last-Modified": formatdate(usegmt=True)}
    web.pages["/"] = lambda request: Page(prices(A="1" * next(numbers)).encode(), headers=fresh, fault=fault)
    source = add_source(supplier, web.url)
    assert next(key for _ in range(12) if (key := look_again(source)) != "fetched.watching") == last


@pytest.mark.parametrize(
    ("fault", "key"), [("refuse", "remote_unreachable"), ("hang", "remote_timeout.silent"), ("cut", "remote_cut_off")]
)
def test_a_failed_fetch_delivers_nothing_and_the_next_one_all(web, supplier, settings, fault, key):
    web.pages["/a.csv"] = Page(content := b"sku,price\n" + b"A,1\n" * 1000)
    with Line(web.port) as line:
        source = add_source(supplier, f"http://{HOST}:{line.port}/a.csv")
        line.fault, line.cut_after, settings.SDM_REMOTE_SILENCE_SECONDS = fault, 2000, 0.2 if fault == "hang" else 10
        assert (fetch(source), delivered(supplier)) == (key, [])
        line.fault, settings.SDM_REMOTE_SILENCE_SECONDS = None, 10
        assert (fetch(source), delivered(supplier), source.error) == ("fetched", [("a.csv", content.decode())], "")


def test_https_needs_a_trusted_certificate_and_stays_encrypted(supplier, certificate, monkeypatch, web):
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate)
    with HttpServer(tls) as secure:
        secure.pages |= {"/a.csv": Page(PRICES.encode()), "/b": Page(status=302, headers={"Location": web.url})}
        assert fetch(source := add_source(supplier, f"{secure.url}/a.csv")) == "fetched"
        assert fetch(add_source(supplier, f"{secure.url}/b")) == "remote_redirect.unencrypted"
        monkeypatch.delenv("SSL_CERT_FILE")
        assert fetch(source) == "remote_tls.certificate"
