"""Claims, back-off, and the announcements of what is broken."""

from contextlib import ExitStack
from datetime import timedelta

import pytest
from django.utils import timezone

from imports.remotes import claims, running
from imports.remotes.models import Claim
from imports.remotes.signals import remote_broken, remote_mended
from tests.admin.suppliers import add_supplier
from tests.remotes.fetching import add_source, fetch
from tests.remotes.servers import Page, work_here


@pytest.fixture
def source(web, supplier):
    web.pages["/"] = Page(b"sku,price\nA,1\n")
    return add_source(supplier, web.url, schedule="0 0 29 2 *")


def minutes_until(source):
    return round((source.run_at - timezone.now()) / timedelta(minutes=1))


def test_failures_back_off_and_are_announced_once(web, source):
    heard, working = [], web.pages["/"]

    def listen(signal, remote, **kwargs):
        heard.append((signal, remote.failures))

    remote_broken.connect(listen), remote_mended.connect(listen)
    web.pages["/"] = Page(status=503)
    assert [fetch(source) and minutes_until(source) for _ in range(4)] == [1, 5, 15, 60]
    assert fetch(source) and (source.run_at.month, source.run_at.day) == (2, 29)
    web.pages["/"] = working
    fetch(source, 2)
    assert heard == [(remote_broken, 3), (remote_mended, 0)]


def test_a_refused_password_is_not_tried_again_and_again(web, source):
    web.pages["/"] = Page(status=401)
    fetch(source)
    assert source.broken_since and source.run_at.day == 29


def test_waking_twice_fetches_once(web, source):
    source.run_soon()
    for _ in range(3):
        running.run(source.wake_up().argument)
    assert len(web.requests) == 1


def test_a_row_has_one_worker_until_that_is_killed(web, source):
    source.run_soon()
    with claims.claimed(source, source.supplier.organization_id):
        work_here()
        assert web.requests == []
        Claim.objects.update(renewed_at=timezone.now() - timedelta(minutes=5))
        work_here()
    assert len(web.requests) == 1


def test_a_request_during_the_work_is_not_lost(source, monkeypatch):
    monkeypatch.setattr(type(source), "work", lambda row: type(row).objects.get().run_soon())
    source.run_soon()
    work_here()
    source.refresh_from_db()
    assert source.run_at <= timezone.now()


def test_one_organization_cannot_take_every_thread(web, supplier, other_organization, settings):
    settings.SDM_REMOTE_THREADS = 8
    with ExitStack() as held:

        def claim(owner):
            return held.enter_context(claims.claimed(add_source(owner, web.url), owner.organization_id))

        assert [claim(supplier) for _ in range(5)] == [True] * 4 + [False]
        rival = add_supplier(other_organization)
        assert [claim(rival), claim(rival)] == [True, False]


def test_readiness_needs_the_worker_only_once_there_is_work(client, source):
    assert client.get("/readyz").json()["checks"]["remote_worker"]
    source.follow_settings()
    assert not client.get("/readyz").json()["checks"]["remote_worker"]
