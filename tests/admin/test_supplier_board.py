"""The supplier board, a supplier's deliveries and versions, and recomputing from the admin."""

from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone

from imports.jobs.models import Job
from imports.suppliers.models import Supplier
from tests.admin import lists
from tests.admin.suppliers import add_supplier, deliver, live, prices
from tests.admin.tenant import signed_in
from tests.admin.test_held_changes_page import Page
from tests.worker import run_here

BOARD = "/admin/suppliers/supplier/"


def names(client, query=""):
    return Page(client, f"{BOARD}?{query}").html.xpath("//*[@class='field-supplier']//b/text()")


def fill(organization, owner, mark=""):
    """A supplier in each state."""
    second = {
        "Calm": prices(A=10, B=10),
        "Dear": prices(A=20, B=10),
        "Faulty": prices(A=10, B="ask"),
        "Halved": prices(A=10),
        "Broken": "nothing,here\n1,2\n",
        "Unclear": "sku;price\nA;1.234\nB;2.345\n",
    }
    for name, content in second.items():
        supplier = add_supplier(organization, name + mark, owner=owner if name == "Dear" else None)
        deliver(supplier, prices(A=10, B=10.5))
        deliver(supplier, content)
    add_supplier(organization, f"Late{mark}", expected_every_days=7, created_at=timezone.now() - timedelta(days=8))
    add_supplier(organization, f"Ahead{mark}", expected_every_days=9, created_at=timezone.now() - timedelta(days=8))


def test_the_board_says_what_waits_and_links_to_it(organization, make_user):
    client = signed_in(owner := make_user("manager"))
    fill(organization, owner)
    assert names(client) == ["Broken", "Dear", "Faulty", "Halved", "Late", "Unclear", "Ahead", "Calm"]
    states = {"changes": "Dear", "rejected": "Faulty", "held": "Halved", "failed": "Broken", "question": "Unclear"}
    for state, name in (states | {"overdue": "Late"}).items():
        assert names(client, f"state={state}") == [name]
    assert names(client, "owner=mine") == names(client, f"owner={owner.pk}") == names(client, "q=dea") == ["Dear"]
    assert (len(names(client, "owner=nobody")), names(client, "owner=x")) == (7, [])
    assert names(client, "o=4")[:2] == names(client, "o=-4")[1::-1] == ["Late", "Ahead"]
    assert names(client, "o=-6")[0] == "Faulty"
    board = Page(client, BOARD)
    assert "Needs attention 6" in board.text
    assert "50.0%" in board.text
    links = {link.text: link.get("href") for link in board.html.xpath("//*[@id='result_list']//a[@class]")}
    assert "Approve all 1" in Page(client, links["1 held change"]).text
    assert "Accept and publish" in Page(client, links["Held delivery"]).text
    assert all(client.get(address).status_code == 200 for address in links.values())


def test_the_board_takes_as_many_queries_at_any_size(organization, make_user):
    client, counts = signed_in(owner := make_user("manager")), []
    for mark in ("1", "2"):
        fill(organization, owner if mark == "1" else make_user("member"), mark)
        with CaptureQueriesContext(connection) as queries:
            assert len(names(client)) == 8 * int(mark)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_a_supplier_s_deliveries_and_going_back(organization, client_as):
    manager, supplier = client_as("manager"), add_supplier(organization)
    deliver(supplier, prices(A=10, B=10))
    deliver(supplier, prices(A=10.5, B=99))
    assert "Published Version 2 1 held change" in Page(manager, f"{BOARD}{supplier.pk}/deliveries/").text
    assert "Waiting: Held changes" in Page(manager, supplier.get_absolute_url()).text
    assert "10 → 10.5" in Page(manager, f"{BOARD}{supplier.pk}/versions/{supplier.live_id}/").text
    Page(manager, f"{BOARD}{supplier.pk}/versions/").press("Make live: Version 1")
    assert live(supplier) == {"A": "10", "B": "10"}
    assert "Make live" not in Page(client_as("member"), f"{BOARD}{supplier.pk}/versions/").text


@pytest.fixture
def factors(organization):
    made = lists.add_list(organization, "Factors")
    lists.deliver(made, "article_id1,description\nA,1\nB,1\n")
    lookup = {"type": "lookup", "list": "Factors", "on": {"sku": "article_id1"}, "take": ["description"]}
    compute = {"type": "compute", "fields": [{"name": "price", "expression": "price * description"}]}
    for name, steps in (("One", [lookup, compute]), ("Two", [lookup, compute]), ("Without", [])):
        deliver(add_supplier(organization, name, steps), prices(A=10, B=10))
    lists.deliver(made, "article_id1,description\nA,0.9\nB,5\n")
    return made


def run_all():
    return [run_here(job) for job in Job.objects.filter(status="queued").order_by("pk")]


def test_a_manager_sees_that_articles_are_out_of_date_and_recomputes_all(factors, client_as):
    manager, one = client_as("manager"), Supplier.objects.get(name="One")
    places = [f"{BOARD}{one.pk}/versions/", f"/admin/jobs/project/{one.project_id}/change/", factors.get_absolute_url()]
    assert all("out of date" in Page(manager, place).text for place in places)
    member = client_as("member")
    assert not any("out of date" in Page(member, place).text for place in places)
    address = f"{BOARD}recompute/?list={factors.pk}"
    Page(manager, address).press("Preview all 2")
    run_all()
    assert Page(manager, address).text.count("1 changed, 1 held, 0 added") == 2
    assert live(one) == {"A": "10", "B": "10"}
    Page(manager, address).press("Recompute all 2")
    run_all()
    assert (live(one), one.waiting_changes) == ({"A": "9", "B": "10"}, 1)
    assert not any("out of date" in Page(manager, place).text for place in places)


def test_a_preview_offers_to_run_only_while_it_is_current(factors, client_as):
    manager = client_as("manager")
    Page(manager, f"{BOARD}recompute/").press("Preview: One")
    (preview,) = run_all()
    text = Page(manager, preview.get_absolute_url()).text
    assert "Recompute now" in text
    assert "Dearer1 of which 1 held Cheaper1" in text
    lists.deliver(factors, "article_id1,description\nA,0.8\nB,1\n")
    assert "Recompute now" not in Page(manager, preview.get_absolute_url()).text
    assert "1 changed" not in Page(manager, f"{BOARD}recompute/").text
