"""From an empty installation to right downloads, by clicking alone."""

import pytest
from playwright.sync_api import expect

from tests.e2e.service import Service
from tests.e2e.test_suggested_mapping import button
from tests.e2e.test_wizard import upload
from tests.engine.helpers import workbook


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("empty")) as running:
        yield running


def as_file(name, content):
    content = content if isinstance(content, bytes) else content.encode()
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def price_list(month, *goods):
    articles = [["Article number", "Description", "EAN"], *(row[:3] for row in goods)]
    prices = [["Article number", f"Price {month} 2027"], *([row[0], row[3]] for row in reversed(goods))]
    return as_file(f"hinges_{month}.xlsx", workbook(Articles=articles, Prices=prices))


def downloaded(page):
    with page.expect_download() as download:
        page.locator("#output").get_by_role("link", name="Download CSV").click()
    expect(page.locator("h1 .sdm-status")).to_have_text("Done")
    return download.value.path().read_text("utf-8-sig").splitlines()


def open_in_wizard(page, file):
    page.goto("/admin/jobs/job/wizard/")
    page.locator("input[type=file]").set_input_files(file)


def map_and_run(page):
    page.get_by_role("link", name="Suggest a mapping from this file").click()
    button(page, "Use this mapping").click()
    button(page, "Save and run this file").click()


def test_a_workbook_its_next_month_and_a_second_supplier(page):
    hinge, latch = ["0071", "Hinge", "4006381333931"], ["0072", "Latch", "5901234123457"]
    hook = ["0073", "Hook", "4012345678901"]
    open_in_wizard(page, price_list("Jan", [*hinge, 12.5], [*latch, 3], [*hook, 0.75]))
    page.get_by_label("Name of the format").fill("Hinges")
    button(page, "Save and run").click()
    map_and_run(page)
    header, *rows = downloaded(page)
    assert rows == ["0071,Hinge,4006381333931,12.5", "0072,Latch,5901234123457,3", "0073,Hook,4012345678901,0.75"]
    assert header.split(",")[::2] == ["sku", "ean"]

    upload(page, price_list("Feb", [*hinge, 13.25], [*hook, 0.8]), "Hinges")
    assert downloaded(page) == [header, "0071,Hinge,4006381333931,13.25", "0073,Hook,4012345678901,0.8"]

    german = "Artikelnummer;Beschreibung;GTIN;Preis\n008;Säge;4006381333931;1.234,50\n009;Maß;5901234123457;4,95\n"
    upload(page, as_file("werkzeug.csv", german.encode("cp1252")), "Hinges")
    map_and_run(page)
    assert downloaded(page) == [header, "008,Säge,4006381333931,1234.5", "009,Maß,5901234123457,4.95"]

    upload(page, price_list("Mar", [*latch, 3.5]), "Hinges")
    assert downloaded(page) == [header, "0072,Latch,5901234123457,3.5"]


def test_a_kept_answer_is_not_asked_again(page, session):
    session.add_project("Doubts", {"type": "normalization", "fields": [{"name": "Netto", "type": "number"}]})
    upload(page, as_file("bohrer_01.csv", "Nummer;Text;Netto\nA;Bohrer;1.299\nB;Bit;15\n"), "Doubts")
    expect(page.locator("#questions")).to_contain_text("1.299 → 1299")
    page.goto("/admin/")
    page.get_by_role("link", name="Answer a question").click()
    page.get_by_label("Commas mark decimals").check()
    asked = page.url
    button(page, "Answer and run again").dblclick()
    assert downloaded(page)[1:] == ["A,Bohrer,1299", "B,Bit,15"]
    page.goto(asked)
    expect(page.locator("#questions")).to_contain_text('Kept in the input format "Bohrer"')

    upload(page, as_file("bohrer_02.csv", "Nummer;Text;Netto\nA;Bohrer;1.350\n"), "Doubts")
    assert downloaded(page)[1:] == ["A,Bohrer,1350"]


def test_the_wizard_asks_and_saves_the_answer(page):
    rows = "10001;Schraube;1,50\n10002;Mutter;0,20\n10003;Scheibe;0,05\n10004;Nagel;0,15\n"
    open_in_wizard(page, as_file("kleinteile.csv", rows))
    expect(page.locator("#questions")).to_contain_text("looks like data")
    page.locator("#questions").get_by_label("Column A").click()
    expect(page.locator("#wizard-size")).to_have_text("4 rows and 3 columns.")
    button(page, "Save and run").click()
    assert downloaded(page)[:2] == ["Column A,Column B,Column C", '10001,Schraube,"1,50"']
    upload(page, as_file("kleinteile.csv", rows.replace("1000", "2000")), "Kleinteile")
    assert downloaded(page)[1] == '20001,Schraube,"1,50"'


def test_a_list_is_set_up_from_xml(page, session):
    items = "".join(f"<item><sku>00{n}</sku><description>Bolt {n}</description></item>" for n in range(3))
    file = as_file("bolts.xml", f"<shop>{items}</shop>")
    added = session.post("/admin/masterdata/masterdatalist/add/", name="Bolts", organization=1, list_type="articles")
    page.goto(added.url)
    page.get_by_role("link", name="Set up from XML or a sheet").click()
    page.locator("input[type=file]").set_input_files(file)
    expect(page.locator("#wizard-size")).to_have_text("3 rows and 2 columns.")
    button(page, "Save in the list").click()
    expect(page.locator(".messagelist .success")).to_be_visible()
    page.set_input_files("#dry-run-file", file)
    button(page, "Use these mappings").click()
    expect(page.locator("#dry-run-result")).to_contain_text("The list would have 3 records")
    expect(page.locator("#dry-run-result")).to_contain_text("Bolt 2")
