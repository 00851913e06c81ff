"""From mixed units, unknown colours and no categories to a complete catalogue, and then no decision twice."""

import csv
import io
import re

import pytest
from playwright.sync_api import expect

from tests.e2e.api import Api, new_token

COLOURS = "Farbe;Synonyme\nwhite;weiß, blanc\nred;rot\ngrey;grau\n"
TREE = "Nr;Pfad;Pflichtattribute\nE;Electrical;weight\nC;Electrical > Cables;\nL;Electrical > Lamps;colour\nT;Tools;\n"
KNOWN = {"C": "Power cable", "L": "LED lamp", "T": "Claw hammer"}
OPTIONS = {"list": "Colours", "column": "value", "synonyms": ["synonyms"]}
FIELDS = [
    {"name": "weight", "type": "measure", "unit": "g"},
    {"name": "colour", "type": "select", "options_from": OPTIONS},
    {"name": "category", "type": "category", "tree": "Categories"},
]
STEPS = [
    {
        "type": "classification",
        "name": "category",
        "from": ["title"],
        "examples": {"list": "Known", "column": "category"},
    },
    {"type": "normalization", "fields": FIELDS},
]
JANUARY = """sku;title;weight;colour
1;Power cable 5 m;1,5 kg;reinweiß
2;Power cable 2 m;600 g;REINWEISS
3;LED lamp E27;0,25 kg;RAL 7016
4;LED lamp E14;40g;taupe
5;Claw hammer large;1 lb;ohne
"""
FEBRUARY = JANUARY.replace("1,5 kg;reinweiß", "1400 g;Taupe").replace("40g;taupe", "0,05 KGM;ral 7016")


@pytest.fixture
def api(service):
    return Api(service.url, new_token(service, "Demo"))


def drop(page, content):
    page.locator("[type=file]").set_input_files(
        {"name": "file.csv", "mimeType": "text/csv", "buffer": content.encode()}
    )


def ends_as(page, status):
    expect(page.locator("h1 .sdm-status")).to_have_text(status)


def set_up(page, name, holds, content, records):
    page.goto("/admin/masterdata/masterdatalist/")
    page.get_by_role("link", name="Set up options or a category tree").click()
    drop(page, content)
    page.get_by_label("Name of the list").fill(name)
    page.get_by_label("The file holds").select_option(holds)
    page.get_by_role("button", name="Continue").click()
    page.get_by_label("The first row is a record too").check()
    expect(page.locator("#result")).to_contain_text(f"The list gets {records + 1} records")
    page.get_by_label("The first row is a record too").uncheck()
    expect(page.locator("#result")).to_contain_text(f"The list gets {records} records")
    page.get_by_role("button", name="Create the list").dblclick()
    ends_as(page, "Done")


def upload(page, supplier, content):
    page.goto(f"/admin/suppliers/supplier/{supplier}/upload/")
    drop(page, content)
    page.get_by_role("button", name="Upload and deliver").click()


def exported(page, project):
    page.goto(f"/admin/catalogue/catalogue/{project}/export/")
    page.get_by_label("File", exact=True).select_option("csv")
    with page.expect_download() as waiting:
        page.get_by_role("button", name="Download").click()
    rows = csv.DictReader(io.StringIO(waiting.value.path().read_text("utf-8-sig")))
    return {row["sku"]: (row["weight"], row["colour"], row["category"]) for row in rows}


def test_a_raw_file_becomes_a_complete_catalogue_and_the_next_needs_no_decision(page, api):
    set_up(page, "Colours", "options", COLOURS, 3)
    set_up(page, "Categories", "tree", TREE, 4)
    examples = "".join(f"{title} type {n},{code}\n" for code, title in KNOWN.items() for n in range(8))
    known = api.add("lists/", name="Known", list_type="custom")
    api.finished(api.upload(f"lists/{known}/imports/", f"title,category\n{examples}"))
    project = api.add("projects/", name="Enriched", steps=STEPS, key=["sku"])
    supplier = api.add("suppliers/", name="Volta", project=project)

    upload(page, supplier, JANUARY)
    page.get_by_role("link", name="Confirm categories").click()
    for _ in KNOWN:
        shown = page.locator(".sdm-proposals h2").inner_text()
        page.wait_for_timeout(450)  # the page takes an earlier click for the second half of a double click
        page.get_by_role("button", name=re.compile(r"^Confirm (all )?\d")).click()
        expect(page.locator(".sdm-proposals h2", has_text=shown)).to_have_count(0)
    page.get_by_role("link", name="Back to the job").click()

    page.get_by_role("link", name="Choose options").click()
    expect(page.locator("#choices tbody th")).to_contain_text(["reinweiß", "ohne", "RAL 7016", "taupe"])
    expect(page.get_by_label("Option for reinweiß")).to_be_focused()
    for keys in ("Enter", "ArrowDown Enter", "g r a Enter", "ArrowDown ArrowDown Enter"):
        for key in keys.split():
            page.keyboard.press(key)
    expect(page.locator("#chosen")).to_have_text("Chosen: 4 of 4")
    page.keyboard.press("Control+Enter")
    ends_as(page, "Done")
    catalogue = {
        "1": ("1500", "white", "C"),
        "2": ("600", "white", "C"),
        "3": ("250", "grey", "L"),
        "4": ("40", "taupe", "L"),
        "5": ("453.59237", "", "T"),
    }
    assert exported(page, project) == catalogue

    upload(page, supplier, FEBRUARY)
    ends_as(page, "Done")
    assert exported(page, project) == catalogue | {"1": ("1400", "taupe", "C"), "4": ("50", "grey", "L")}

    page.goto(f"/admin/catalogue/catalogue/{project}/completeness/")
    expect(page.locator(".sdm-counts dd")).to_have_text(["100%", "5", "0", "0"])
    page.get_by_role("navigation", name="Pages of this catalogue").get_by_role("link", name="Categories").click()
    page.get_by_label("Search the categories").fill("lam")
    expect(page.locator("#tree tbody th")).to_have_text(["Electrical", "Lamps"])
    page.locator("#tree").get_by_role("link", name="4").click()
    expect(page.locator(".sdm-rows tbody th")).to_have_text(["1", "2", "3", "4"])

    page.goto(f"/admin/dictionaries/dictionary/kept/?supplier={supplier}")
    page.get_by_label("Option for RAL 7016").fill("red")
    page.keyboard.press("Control+Enter")
    page.get_by_role("link", name="Preview and recompute").click()
    page.locator(f"button[name=recompute][value='{supplier}']").click()
    ends_as(page, "Done")
    assert [colour for _, colour, _ in exported(page, project).values()] == ["taupe", "white", "red", "red", ""]
