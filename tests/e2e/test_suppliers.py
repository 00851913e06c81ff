"""From an empty installation to one catalogue of three suppliers, and through their next deliveries, by clicking."""

import csv

import pytest
from playwright.sync_api import expect

from tests.e2e.service import Service
from tests.e2e.test_first_import import as_file
from tests.e2e.test_suggested_mapping import button
from tests.engine.helpers import workbook

CABLE = "4006381333931"
HEADER = "Artikelnummer;Bezeichnung;EAN;Preis;PE;Bestelleinheit\n"
SPARES = "".join(f"S{n};Schraube {n};;0,10;1;Stk\n" for n in range(9))
BRENNER = (
    f"{HEADER}007;Kabel;{CABLE};57,85;100;m\n008;Schrank;;1.204,50;1;Stk\n009;Dose;;0,92;1;Stk\n010;Haken;;2,00;1;Stk\n"
)
NORFIELD = f'Item no,Description,GTIN,Cost per 1000,Unit\nN1,Cable,{CABLE},"1,610.00",metre\nN2,Tie,,16.5,each\n'
CLAIRVAL = [
    ["Tarif 2027"],
    [],
    ["Référence", "Libellé", "Prix (EUR)"],
    ["C1", "Prise", "3.280"],
    ["C2", "Lampe", "1.950"],
]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("empty")) as running:
        yield running


def link(page, name):
    return page.locator("#content").get_by_role("link", name=name, exact=True)


def expect_status(page, status):
    expect(page.locator("h1 .sdm-status")).to_have_text(status)


def up_to_columns(page, file):
    page.locator("input[type=file]").set_input_files(file)
    button(page, "Read the file").click()
    expect(page.locator("#wizard")).to_have_attribute("aria-busy", "false")
    button(page, "Next: the columns").click()
    expect(page.locator("[data-samples] samp").first).to_be_visible()


def set_up(page, name, file):
    page.goto("/admin/")
    page.locator("header").get_by_role("link", name="Set up a new supplier").click()
    page.get_by_label("Name of the supplier").fill(name)
    up_to_columns(page, file)


def choose(page, field, option):
    page.get_by_label(f"Column for {field}", exact=True).select_option(label=option)


def in_euros(page):
    choose(page, "currency", "The same in every row:")
    page.get_by_label("Value of currency").fill("EUR")


def open_supplier(page, name):
    page.goto("/admin/suppliers/supplier/")
    link(page, name).click()


def upload(page, name, content):
    page.goto("/admin/suppliers/supplier/")
    page.get_by_role("row", name=name).get_by_role("link", name="Upload").click()
    page.locator("input[type=file]").set_input_files(as_file("prices.csv", content))
    button(page, "Upload and deliver").click()


def catalogue(page, *columns):
    """As the export has it, without the spares, which only keep a removal below the hold rule's share."""
    page.goto("/admin/")
    page.locator(".sdm-places").get_by_role("link", name="The catalogue").click()
    link(page, "Export").click()
    page.locator("[name=output]").select_option("csv")
    with page.expect_download() as download:
        button(page, "Download").click()
    rows = csv.DictReader(download.value.path().read_text("utf-8-sig").splitlines())
    shown = columns or ("price", "currency", "price_unit", "order_unit")
    return {row["sku"]: " ".join(row[name] for name in shown) for row in rows if not row["sku"].startswith("S")}


def onboard_three(page):
    set_up(page, "Brenner", as_file("brenner.csv", (BRENNER + SPARES).encode("cp1252")))
    in_euros(page)
    button(page, "Save and deliver this file").dblclick()
    expect_status(page, "Done")
    page.go_back()
    expect(page.get_by_text("This file has already been set up.")).to_be_visible()

    set_up(page, "Left halfway", as_file("norfield.csv", NORFIELD))
    set_up(page, "Norfield", as_file("norfield.csv", NORFIELD))
    button(page, "Save and deliver this file").click()
    expect(page.get_by_text("Choose a column, or say that the file has none.").first).to_be_visible()
    choose(page, "price", "Cost per 1000")
    expect(page.get_by_label("Quantity of price", exact=True)).to_have_value("1000")
    choose(page, "order_unit", "Unit")
    expect(page.get_by_label("Write each as")).to_have_value("PCE")
    in_euros(page)
    button(page, "Save and deliver this file").click()
    expect_status(page, "Done")

    set_up(page, "Clairval", as_file("clairval.xlsx", workbook(Tarif=CLAIRVAL)))
    choose(page, "order_unit", "The same in every row:")
    page.get_by_label("Value of order_unit").fill("PCE")
    button(page, "Save and deliver this file").click()
    page.locator(".sdm-answer", has_text="3.280 → 3.28").get_by_role("radio").check()
    button(page, "Answer and run again").click()
    expect_status(page, "Done")


def test_three_suppliers_a_wrong_price_an_approval_and_going_back(page):
    onboard_three(page)
    first = {"007": "0.5785 EUR 1 MTR", "008": "1204.5 EUR 1 PCE", "009": "0.92 EUR 1 PCE", "010": "2 EUR 1 PCE"}
    first |= {"N1": "1.61 EUR 1 MTR", "N2": "0.0165 EUR 1 PCE", "C1": "3.28 EUR 1 PCE", "C2": "1.95 EUR 1 PCE"}
    assert catalogue(page) == first
    assert set(catalogue(page, "supplier").values()) == {"Brenner", "Norfield", "Clairval"}

    # 007 has lost its price unit, 008 is a little dearer, 009 has no number for a price, and 010 is gone.
    upload(
        page,
        "Brenner",
        f"{HEADER}007;Kabel;{CABLE};57,85;1;m\n008;Schrank;;1.250,00;1;Stk\n009;Dose;;folgt;1;Stk\n{SPARES}",
    )
    expect(page.get_by_text("1 change waits for a decision")).to_be_visible()
    expect(page.locator("#rejected")).to_contain_text("folgt")
    delivery = page.url
    second = {sku: terms for sku, terms in first.items() if sku != "010"} | {"008": "1250 EUR 1 PCE"}
    assert catalogue(page) == second

    page.goto(delivery)
    link(page, "Approve or decline").click()
    page.get_by_role("button", name="Approve: 007").click()
    expect(page.get_by_text("No change of this job waits any more.")).to_be_visible()
    page.goto(delivery)
    expect(page.get_by_text("Published as version")).to_be_visible()
    assert catalogue(page) == second | {"007": "57.85 EUR 1 MTR"}

    open_supplier(page, "Brenner")
    link(page, "Versions").click()
    page.on("dialog", lambda dialog: dialog.accept())
    page.get_by_role("button", name="Make live: Version 1").click()
    expect(page.get_by_text("Version 1 is live again")).to_be_visible()
    assert catalogue(page) == first

    upload(page, "Norfield", NORFIELD.replace("Cost per", "Net cost per").replace("16.5", "17"))
    expect(page.get_by_text("“Cost per 1000” is missing. Is it “Net cost per 1000”?")).to_be_visible()
    page.locator("#renamed").get_by_role("radio").check()
    button(page, "Answer and run again").click()
    expect_status(page, "Done")

    open_supplier(page, "Norfield")
    link(page, "Add a kind of file").click()
    up_to_columns(page, as_file("stock.csv", "Item no,Stock\nN1,4900\n"))
    button(page, "Save and deliver this file").click()
    expect_status(page, "Done")
    assert catalogue(page) == first | {"N2": "0.017 EUR 1 PCE"}
    assert catalogue(page, "stock")["N1"] == "4900"

    open_supplier(page, "Norfield")
    link(page, "Settings").click()
    button(page, "Dry run").click()
    expect(page.locator("#dry-run-result")).to_contain_text("1.61")
    page.get_by_label("Guarded field").fill("stock")
    expect(page.get_by_label("Guarded field")).to_have_count(2)
    button(page, "Save").click()
    expect(page.get_by_text("Saved. The settings apply")).to_be_visible()
    expect(page.get_by_label("Guarded field").first).to_have_value("stock")
