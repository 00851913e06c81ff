"""Searching a catalogue, comparing offers and exporting it, in a browser and with real workers."""

import io
import json
import re

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

SET_UP = """
import json, time
from imports.accounts.models import Organization
from imports.files.models import OutputFormat
from tests.admin.suppliers import GUARDS, add_layout, add_supplier, deliver

demo, (layout, mapping, deliveries) = Organization.objects.get(name="Demo"), json.loads({given!r})
project = add_layout(demo, "Fasteners", [layout], guards=[*GUARDS, {{"column": "currency"}}])
erp = {{"separator": ";", "decimal_separator": ",", "columns": [{{"name": "sku"}}, {{"name": "price"}}]}}
project.output_formats.add(OutputFormat.objects.create(organization=demo, name="fasteners", params=erp))
for name, contents in deliveries.items():
    supplier = add_supplier(demo, name, mapping if name == "Kestrel" else [], project, hold_percent=100)
    for content in contents:
        job = deliver(supplier, content, run=False)
        while not job.is_finished:
            time.sleep(0.05)
            job.refresh_from_db()
"""
LAYOUT = {"type": "normalization", "fields": [{"name": "price", "type": "number"}, {"name": "gtin", "type": "gtin"}]}
SOURCES = {"sku": "Nr", "title": "Text", "gtin": "EAN", "price": "Preis", "currency": "'EUR'"}
KESTREL = [
    {"type": "mapping", "fields": [{"name": name, "from": source} for name, source in SOURCES.items()]},
    {"type": "compute", "fields": [{"name": "price", "expression": "price / 100"}]},
]
DELIVERIES = {
    "Kestrel": [
        "Nr;Text;EAN;Preis\nK/1 #;Schraube M8;0036000291452;140,00\nK2;Mutter;;20,00\n",
        "Nr;Text;EAN;Preis\nK/1 #;Schraube M8;0036000291452;150,00\n",
        "Nr;Text;EAN;Preis\nK/1 #;Schraube M8;0036000291452;15000,00\n",
    ],
    "Acme": ["sku,title,gtin,price,currency\n007,Bolt M8,036000291452,1.25,EUR\n008,Washer,,0.05,EUR\n"],
    "Tofte": ["sku,title,gtin,price,currency\nT1,Bolt,00036000291452,0.90,USD\n"],
}


@pytest.fixture(scope="module", autouse=True)
def delivered(service):
    service.manage("shell", "-c", SET_UP.format(given=json.dumps([LAYOUT, KESTREL, DELIVERIES])))


@pytest.fixture
def catalogue(page):
    page.goto("/admin/jobs/project/")
    page.get_by_role("link", name="Fasteners").click()
    page.locator(".object-tools").get_by_role("link", name="Catalogue").click()
    return page


def test_an_article_is_found_and_compared(catalogue):
    page = catalogue
    page.get_by_label("Search the articles").fill("m8")
    page.get_by_label("Field to filter by").select_option("currency")
    page.get_by_label("Its exact value").fill("EUR")
    page.get_by_role("button", name="Search").click()
    expect(page.locator(".sdm-rows tbody th")).to_have_text(["007", "K/1 #"])
    page.get_by_role("link", name="K/1 #").click()

    expect(page.locator("#waiting")).to_contain_text("price: 1.5 → 150 (+9900.0%)")
    expect(page.locator("#values")).to_contain_text("Computed as price / 100 150,00 column “Preis”, row 2")
    expect(page.get_by_role("img", name=re.compile("price was 1.4 on .*, and is 1.5 now"))).to_be_visible()
    expect(page.locator(".sdm-offers").first.locator("tbody th")).to_have_text(["Acme", "Kestrel"])
    expect(page.locator(".sdm-offers").last).to_contain_text(re.compile("On other terms.*USD.*Tofte", re.DOTALL))

    page.go_back()
    page.get_by_role("link", name="Overlaps").click()
    expect(page.locator(".sdm-table tbody tr")).to_contain_text("+20.0% currency: EUR 1 offer not compared")


def download(page):
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Download").dblclick()
    return waiting.value.path().read_bytes()


def test_exports_hold_the_live_values(catalogue):
    page = catalogue
    page.get_by_role("link", name="Export", exact=True).click()
    form = page.url
    rows = [(row[0], row[1], row[4]) for row in load_workbook(io.BytesIO(download(page))).active.values][1:]
    assert rows == [("Acme", "007", 1.25), ("Acme", "008", 0.05), ("Kestrel", "K/1 #", 1.5), ("Tofte", "T1", 0.9)]

    page.goto(form)
    page.get_by_label("File", exact=True).select_option("fasteners.csv")
    page.get_by_label("Supplier", exact=True).select_option(label="Kestrel")
    page.get_by_label("Only what has changed since").fill("2020-01-01")
    assert download(page) == b"sku;price;supplier;mode\nK/1 #;1,5;Kestrel;new\nK2;0,2;Kestrel;delete\n"
