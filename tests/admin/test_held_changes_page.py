"""A delivery's report, and deciding about held changes on their page."""

import io
from datetime import timedelta

import lxml.html
import openpyxl
import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.utils import timezone, translation

from imports.suppliers.templatetags.percentages import signed
from tests.admin.reviewing import Reviewer
from tests.admin.suppliers import add_supplier, deliver, live, prices, waiting
from tests.worker import run_here

FIRST = dict.fromkeys("ABCDEF", 100)
SECOND = {"A": 112, "B": 112, "C": 112.1, "D": 10000, "E": 95, "G": 7}


class Page:
    """Its buttons can be pressed later, as on a page that was left open."""

    def __init__(self, client, address):
        self.client, self.html = client, lxml.html.fromstring(client.get(address).text)
        self.address, self.text = address, " ".join(self.html.get_element_by_id("content").text_content().split())

    def press(self, label, **more):
        (button,) = self.html.xpath("//button[normalize-space()=$label or @aria-label=$label]", label=label)
        form = next(button.iterancestors("form"))
        fields = dict(form.form_values()) | more | {button.get("name", "button"): button.get("value", "")}
        response = self.client.post(button.get("formaction") or form.action or self.address, fields, follow=True)
        assert response.status_code == 200
        return response.text

    @property
    def articles(self):
        return [text.strip() for text in self.html.xpath("//*[@id='rows']//tbody//th/a/text()")]


@pytest.fixture
def supplier(organization):
    made = add_supplier(organization)
    deliver(made, prices(**FIRST))
    return made


@pytest.fixture
def job(supplier):
    return deliver(supplier, prices(**SECOND))


@pytest.fixture
def manager(client_as):
    return client_as("manager")


def held(client, job, query=""):
    return Page(client, f"/admin/jobs/job/{job.pk}/held/?{query}")


def test_the_job_s_page_leads_with_what_waits_and_gives_the_workbook(client_as, job):
    viewer = client_as("viewer")
    text = Page(viewer, job.get_absolute_url()).text
    assert text.index("4 changes wait for a decision") < text.index("Original file")
    assert "Added1 Removed1 Dearer4 of which 4 held Cheaper1" in text
    assert "Rises of 10 to 15%: 3, of which 3 held" in text
    book = openpyxl.load_workbook(io.BytesIO(viewer.get(f"/admin/jobs/job/{job.pk}/report.xlsx").getvalue()))
    rows = {row[0]: row[2:] for row in book.active.iter_rows(values_only=True)}
    assert rows["D"] == ("Dearer", "price", 100, 10000, 9900, "Held")
    assert rows["E"] == ("Cheaper", "price", 100, 95, -5, "Passed")
    assert (rows["F"][:3], rows["G"][0]) == (("Removed", "price", 100), "Added")
    assert not held(viewer, job).html.xpath("//button[@name='approve']")


def test_a_general_rise_is_one_decision_that_leaves_the_slip(manager, supplier, job):
    assert "Approved 3 changes." in held(manager, job).press("Approve these 3")
    assert held(manager, job).articles == ["D"]  # even before the worker has published the others
    run_here(job)
    assert live(supplier) == {"A": "112", "B": "112", "C": "112.1", "D": "100", "E": "95", "G": "7"}
    held(manager, job).press("Decline: D")
    assert "Published as version 2" in Page(manager, job.get_absolute_url()).text
    assert "1 change waits again." in held(manager, job, "declined=on").press("Reconsider: D")
    assert held(manager, job).articles == ["D"]


@pytest.mark.parametrize(
    ("query", "found"),
    [("bar=15", "D"), ("lowest=12&highest=12", "AB"), ("q=112.1", "C"), ("field=price&highest=50", "CAB")],
)
def test_a_filter_decides_what_it_finds(manager, job, query, found):
    page = held(manager, job, query)
    assert page.articles == list(found)
    page.press(f"Decline all {len(found)}")
    assert sorted(row["key"] for row in waiting(job, declined=True)) == sorted(found)


@pytest.mark.parametrize("query", ["lowest=abc", "bar=99", "field=gone", "highest=nan", "q=%00"])
def test_a_filter_that_makes_no_sense_finds_nothing(manager, job, query):
    assert "No article fits this filter." in held(manager, job, query).text


def test_an_open_page_never_approves_what_it_did_not_show(manager, client_as, job):
    held(manager, job).press("Decline: D")
    page = held(manager, job)
    held(client_as("admin"), job, "declined=on").press("Reconsider: D")
    assert "Nothing was decided" in page.press("Approve all 3")
    assert not job.decisions.filter(verdict="approved").exists()


def test_a_later_delivery_s_value_is_not_approved_from_an_earlier_page(manager, supplier, job):
    page = held(manager, job)
    later = deliver(supplier, prices(**SECOND | {"A": 9999}))
    assert "a later delivery has taken them over" in page.press("Approve: A")
    assert (live(supplier)["A"], len(waiting(later))) == ("100", 4)


def test_of_the_ticked_ones_those_that_a_colleague_declined_stay_declined(manager, client_as, supplier, job):
    page = held(manager, job)
    held(client_as("admin"), job).press("Decline: D")
    ticked = page.html.xpath("//input[@name='ticked']/@value")[:2]
    assert "The others had been decided meanwhile" in page.press("Approve the ticked ones", ticked=ticked)
    run_here(job)
    assert [live(supplier)[sku] for sku in "ACD"] == ["100", "112.1", "100"]


def test_a_held_delivery_says_so_and_shows_what_guards_would_hold(manager, supplier):
    job = deliver(supplier, prices(A=200))
    page = Page(manager, job.get_absolute_url())
    assert "This delivery is held, and the articles have not changed" in page.text
    assert "What it would change" in page.text
    assert "Removed5 Dearer1 of which 1 held" in page.text
    early = held(manager, job)
    assert (early.articles, early.html.xpath("//button[@name='approve']")) == (["A"], [])
    assert "1 change waits for a decision" in page.press("Accept and publish")


def test_a_scheduled_delivery_says_so_and_can_be_discarded(manager, supplier):
    job = deliver(supplier, prices(**SECOND), goes_live_on=timezone.localdate() + timedelta(days=9))
    page = Page(manager, job.get_absolute_url())
    assert "This delivery goes live on" in page.text
    assert "Accept" not in page.text
    assert "Cancelled" in page.press("Discard delivery")


def test_a_correction_renews_the_report(manager, supplier):
    job = deliver(supplier, prices(**FIRST | {"A": "ask"}))
    reviewer = Reviewer(manager, job)
    reviewer.fix(2, "500")
    reviewer.apply()
    assert "Dearer1 of which 1 held" in Page(manager, job.get_absolute_url()).text


def test_the_pages_take_as_many_queries_at_any_size(manager, organization):
    counts = []
    for size in (4, 300):
        supplier = add_supplier(organization, f"Of {size}")
        *_, job = (deliver(supplier, prices(**{f"A{n}": price for n in range(size)})) for price in (1, 1.2))
        with CaptureQueriesContext(connection) as queries:
            assert f"Dearer{size}" in Page(manager, job.get_absolute_url()).text
            assert len(held(manager, job).articles) == min(size, 50)
        counts.append(len(queries))
    assert counts[0] == counts[1]


def test_percentages_have_the_readers_marks():
    with translation.override("de"):
        assert [signed(value).rstrip("%\u00a0 ") for value in (9900.0, -4.44, 0)] == ["+9.900", "−4,4", "0"]
