"""The catalogue's pages, exports and calls, on suppliers that have really delivered."""

import io
from datetime import timedelta

import pytest
from django.db import connection
from django.test.utils import CaptureQueriesContext
from django.urls import reverse
from django.utils import timezone
from django.utils.html import strip_tags
from openpyxl import load_workbook

from imports.catalogue.pages import article_url
from imports.catalogue.price_chart import price_chart
from imports.files.models import OutputFormat
from imports.jobs import workbook_downloads
from imports.jobs.models import Job
from imports.suppliers.decisions import decline
from imports.suppliers.publishing import restore
from tests.admin.suppliers import add_layout, deliver
from tests.api.conftest import Api
from tests.worker import write_workbooks_here
from transformations.catalogue.article import PricePoint

LAYOUT = {
    "type": "normalization",
    "fields": [{"name": "price", "type": "number", "decimals": 2}, {"name": "gtin", "type": "gtin"}],
}
HEADER = "sku;title;gtin;price;currency\n"
BOLT, NUT = "A;Bolt;036000291452;1,50;EUR\n", "B;Nut;;0,20;EUR\n"


def add_supplier(project, name, rows):
    supplier = project.suppliers.create(organization=project.organization, name=name, hold_percent=100)
    deliver(supplier, HEADER + rows)
    return supplier


@pytest.fixture
def project(organization):
    return add_layout(organization, steps=[LAYOUT])


@pytest.fixture
def volta(project):
    return add_supplier(project, "Volta", BOLT + NUT)


@pytest.fixture
def lumen(project):
    return add_supplier(project, "Lumen", "7;Hex bolt;0036000291452;1.25;EUR\n")


@pytest.fixture
def viewer(client_as):
    return client_as("viewer")


@pytest.fixture
def api(viewer, organization):
    return Api(viewer.user, organization)


def page(name, project):
    return reverse(f"admin:catalogue{name}", args=[project.pk])


def words(response):
    return " ".join(strip_tags(response.text).split())


def test_articles_are_found_by_word_supplier_and_value(viewer, project, volta, lumen):
    def found(**query):
        return [row["key"] for row in viewer.get(page("", project), query).context["rows"]]

    assert [found(), found(q="BOLT"), found(q="bolt", supplier=volta.pk)] == [["7", "A", "B"], ["7", "A"], ["A"]]
    assert [found(field="gtin", value=""), found(field=["title", "currency"], value=["Bolt", "EUR"])] == [["B"], ["A"]]
    assert [found(field="gone", value=""), found(page=99, q="nut")] == [[], ["B"]]
    assert viewer.get(page("", project), {"supplier": "x"}).status_code == 404
    own = reverse("admin:suppliers_supplier_articles", args=[volta.pk])
    assert own in viewer.get(volta.get_absolute_url(), follow=True).text
    assert viewer.get(own).url == f"{page('', project)}?supplier={volta.pk}"
    assert viewer.get(reverse("admin:catalogue_catalogue_changelist")).url == page("", project)


def test_a_project_without_articles_has_empty_pages_and_exports(viewer, api, project):
    assert all("once a supplier" in viewer.get(page(name, project)).text for name in ("", "_overlaps"))
    assert api.get(f"projects/{project.pk}/records/").json()["count"] == 0
    assert api.get(f"projects/{project.pk}/export/").getvalue() == b"supplier,sku\n"


def test_an_article_shows_its_sources_what_waits_and_the_other_offers(viewer, volta, lumen):
    second = deliver(volta, HEADER + NUT + BOLT.replace("1,50", "1,60"))
    held = deliver(volta, HEADER + BOLT.replace("1,50", "160") + NUT)
    response = viewer.get(article_url(volta.pk, "A"))
    text = words(response)
    assert "price 1.60 1,60 column “price”, row 3 · prices.csv" in text and second.get_absolute_url() in response.text
    assert "price: 1.60 → 160.00 (+9900.0%)" in text and held.get_absolute_url() in response.text
    assert [step.text for step in response.context["chart"].steps] == ["1.50", "1.60"]
    assert "Lumen 7 Hex bolt GTIN 1.25 Cheapest Volta A Bolt This article 1.60 +28.0%" in text
    assert "The GTIN is taken from “gtin”" in text and "agree in: currency." in text
    assert "1.25Lumen 1.60Volta +28.0%" in words(viewer.get(page("_overlaps", volta.project)))
    assert viewer.get(article_url(volta.pk, "gone")).status_code == 404


def test_a_declined_change_no_longer_waits(viewer, make_user, volta):
    decline(deliver(volta, HEADER + BOLT.replace("1,50", "160") + NUT), make_user("manager"))
    text = words(viewer.get(article_url(volta.pk, "A")))
    assert "A change was declined price: 1.50 → 160.00" in text and "A change waits" not in text


def test_a_computed_value_names_its_expression_even_after_the_steps_have_changed(viewer, volta):
    step = volta.steps.create(type="compute", params={"fields": [{"name": "pair", "expression": "price * 2"}]})
    deliver(volta, HEADER + NUT + BOLT)
    step.delete()
    assert "Computed as price * 2 0,20 column “price”, row 2" in words(viewer.get(article_url(volta.pk, "B")))


def test_the_chart_holds_each_price_until_the_next_and_leaves_a_gap_for_none():
    now = timezone.now()
    prices = [PricePoint((now - timedelta(days=10 - 2 * n)).isoformat(), p, p or None, "") for n, p in enumerate("13")]
    prices += [
        PricePoint((now - timedelta(days=days)).isoformat(), p, p or None, "") for days, p in ((5, ""), (1, "2"))
    ]
    assert price_chart(prices, now).path == "M90 156H196V16H355M567 86H620"


def test_the_number_of_queries_does_not_grow_with_the_suppliers(viewer, api, project, volta, lumen):
    def counts():
        calls = [(viewer, url) for url in (page("", project) + "?q=bolt", page("_overlaps", project))]
        for client, url in [*calls, (viewer, article_url(volta.pk, "A")), (api, f"projects/{project.pk}/records/")]:
            client.get(url)
            with CaptureQueriesContext(connection) as queries:
                assert client.get(url).status_code == 200
            yield len(queries)

    before = list(counts())
    for number in range(3):
        add_supplier(project, f"More {number}", BOLT)
    assert list(counts()) == before


def test_records_have_their_suppliers_name(api, project, volta, lumen):
    records = f"projects/{project.pk}/records/"
    nut = {"supplier": "Volta", "sku": "B", "title": "Nut", "gtin": "", "price": "0.20", "currency": "EUR"}
    assert api.get(records, {"page_size": 2, "page": 2}).json()["results"] == [nut]
    assert api.get(records, {"supplier": volta.pk, "search": "nut", "sku": "B"}).json()["results"] == [nut]
    assert api.faults(api.get(records, {"titel": "Nut"})) == ["titel"]
    assert api.get(records, {"supplier": volta.pk + 99}).status_code == 404


def test_exports_go_through_the_projects_output_formats(viewer, project, volta, lumen):
    params = {"separator": ";", "decimal_separator": ",", "columns": [{"name": "sku"}, {"name": "EK", "from": "price"}]}
    project.output_formats.add(
        OutputFormat.objects.create(organization=project.organization, name="erp", params=params)
    )
    erp = viewer.get(page("_download", project), {"output": "erp.csv", "supplier": volta.pk})
    assert erp.getvalue() == b"sku;EK;supplier\nA;1,50;Volta\nB;0,20;Volta\n"
    assert "erp - Volta.csv" in erp["Content-Disposition"]
    book = load_workbook(io.BytesIO(viewer.get(page("_download", project), {"output": "xlsx"}).getvalue()))
    assert list(book.active.values)[1] == ("Lumen", "7", "Hex bolt", "0036000291452", 1.25, "EUR")


def test_an_output_that_cannot_be_written_gives_its_reason(viewer, api, project, volta):
    add_supplier(project, "Łódź", NUT)
    old = OutputFormat.objects.create(organization=project.organization, name="old", params={"encoding": "cp1252"})
    project.output_formats.add(old)
    assert (
        "cannot hold the character" in viewer.get(page("_download", project), {"output": "old.csv"}, follow=True).text
    )
    refused = api.get(f"projects/{project.pk}/export/", {"output": "old.csv"})
    assert (refused.status_code, "cannot hold the character" in refused.json()["detail"]) == (409, True)
    assert api.faults(api.get(f"projects/{project.pk}/export/", {"sinse": "2027-01-01"})) == ["sinse"]


def test_changes_follow_deliveries_and_going_back(api, viewer, project, volta, lumen):
    def changes(since):
        lines = api.get(f"projects/{project.pk}/export/", {"since": since.isoformat()}).getvalue().decode().splitlines()
        return [(cells[1], cells[4], cells[6]) for cells in (line.split(",") for line in lines[1:])]

    first, start = volta.live, timezone.now()
    assert changes(start) == []
    assert [row[2] for row in changes((start - timedelta(days=1)).date())] == ["new"] * 3
    deliver(volta, HEADER + BOLT.replace("1,50", "1,55") + "C;Pin;;3;EUR\n")
    later = timezone.now()
    assert changes(start) == [("A", "1.55", "update"), ("C", "3.00", "new"), ("B", "0.20", "delete")]
    restore(first, viewer.user)
    assert changes(later) == [("A", "1.50", "update"), ("B", "0.20", "new"), ("C", "3.00", "delete")]
    assert changes(start) == [("A", "1.50", "update"), ("B", "0.20", "update"), ("C", "3.00", "delete")]


@pytest.mark.parametrize("loss", ["renamed", "deleted", "no longer kept"])
def test_changes_that_cannot_be_told_are_refused(api, project, volta, lumen, loss):
    export, first, start = f"projects/{project.pk}/export/", volta.live, timezone.now()
    deliver(volta, HEADER + BOLT)
    volta.name = "Volta AG" if loss == "renamed" else volta.name
    {"renamed": volta.save, "deleted": volta.delete, "no longer kept": first.delete}[loss]()
    refused = api.get(export, {"since": start.isoformat()})
    assert (refused.status_code, loss in refused.json()["detail"]) == (409, True)
    assert api.get(export, {"since": start.isoformat(), "supplier": lumen.pk}).status_code == 200
    assert api.get(export, {"since": timezone.now().isoformat()}).status_code == 200


def test_all_who_ask_follow_one_export_and_a_delivery_meanwhile_does_not_start_it_over(viewer, volta, monkeypatch):
    monkeypatch.setattr(workbook_downloads, "PAGE_AFTER_SECONDS", 0)
    url, browser = page("_download", volta.project) + "?output=csv", {"Accept": "text/html"}
    assert all("in the queue" in viewer.get(url, headers=browser).text for _ in range(2))
    [job] = write_workbooks_here()
    deliver(volta, HEADER + BOLT)
    assert b"Nut" in viewer.get(f"{url}&job={job.pk}", headers=browser).getvalue()
    assert all(b"Nut" not in viewer.get(url).getvalue() for _ in range(2))
    assert Job.objects.filter(kind="export").count() == 2
