"""A supplier's whole round through a link, at a desk and on a phone."""

import pytest
from openpyxl import load_workbook
from playwright.sync_api import expect

from tests.e2e.api import Api, new_token
from tests.links.supplying import FIELDS, GERMAN

NET = {"type": "compute", "fields": [{"name": "net", "expression": "price * 0.5"}]}
FILE = "Nr;Text;Preis\nA;Rohr;1,50\nB;Muffe;auf Anfrage\nC;Bogen 90 Grad aus verzinktem Stahl, lang;0,50\nD;Kappe;\n"


@pytest.fixture(scope="module")
def api(service):
    return Api(service.url, new_token(service, "Linked"))


def downloaded(page, link, path):
    with page.expect_download() as download:
        page.get_by_role("link", name=link).click()
    download.value.save_as(path)
    return load_workbook(path)


def upload(page, path):
    page.locator("input[type=file]").set_input_files(path)
    page.get_by_role("button", name="Upload", exact=True).click()


@pytest.mark.parametrize("width", [360, pytest.param(1280, marks=pytest.mark.long)])
def test_the_whole_round(page, api, service, tmp_path, width):
    project = api.add("projects/", name=f"Pipes {width}", steps=[FIELDS, NET], key=["sku"])
    supplier = api.add("suppliers/", name=f"Rohr AG {width}", project=project, steps=[GERMAN])
    links, cookies, referrers = f"/admin/suppliers/supplier/{supplier}/links/", page.context.cookies(), []

    def shows(text, name):
        expect(page.get_by_text(text)).to_be_visible()
        page.screenshot(path=tmp_path / f"{name}.png", full_page=True)
        assert page.evaluate("document.documentElement.scrollWidth <= innerWidth")

    def live():
        return {row["sku"]: float(row["price"]) for row in api.get(f"projects/{project}/records/").json()["results"]}

    page.goto(links)
    page.get_by_role("button", name="Make a link").dblclick()
    shows("Copy the link now", "made")
    expect(page.get_by_role("button", name="Revoke")).to_have_count(1)
    address = page.locator("#new-link").inner_text()

    page.context.clear_cookies()
    page.set_viewport_size({"width": width, "height": 740})
    page.on("request", lambda request: referrers.append(request.headers.get("referer", "")))
    page.goto(address)
    (tmp_path / "preise.csv").write_text(FILE)
    upload(page, tmp_path / "preise.csv")
    shows("3 rows to correct", "rows")
    book = downloaded(page, "Download these rows as a workbook", tmp_path / "rows.xlsx")

    page.get_by_role("group", name="Row 3").get_by_label("Preis").fill("2,75")
    page.get_by_role("button", name="Send corrections").dblclick()
    shows("2 rows to correct", "fewer")
    book.active["F3"], book.active["G3"], book.active["G4"] = "Bogen", 5, "6,25"
    book.save(tmp_path / "rows.xlsx")
    page.get_by_text("Upload the corrected workbook").click()
    upload(page, tmp_path / "preise.csv")
    shows("This is not the workbook from this page", "refused")
    upload(page, tmp_path / "rows.xlsx")
    shows("There is nothing for you to correct", "done")
    assert live() == {"A": 1.5, "B": 2.75, "C": 5, "D": 6.25}

    page.get_by_role("link", name="All deliveries").click()
    book = downloaded(page, "Download the template", tmp_path / "template.xlsx")
    assert [cell.value for cell in book.active[1]] == ["sku", "title", "price", "unit"]
    for number, sku in enumerate("ABCDE", 1):
        book.active.append([sku, "Pipe", number + 0.125, "PCE"])
    book.save(tmp_path / "template.xlsx")
    upload(page, tmp_path / "template.xlsx")
    shows("5 rows have arrived", "template")
    assert live() == {sku: number + 0.125 for number, sku in enumerate("ABCDE", 1)}
    page.goto(address)
    shows("Your latest deliveries", "home")
    assert "sdml_" not in "".join(referrers) + service.log

    page.context.add_cookies(cookies)
    page.goto(links)
    page.get_by_role("button", name="Revoke").click()
    expect(page.get_by_text("no longer works")).to_be_visible()
    assert page.request.get(address).status == 410
