"""Archives, JSON, web pages and fixed-width text, from the wizard to next month's file."""

import io
import zipfile

import pytest
from playwright.sync_api import expect

from tests.e2e.test_wizard import upload
from tests.engine.helpers import zipped
from tests.engine.test_markup_workbooks import row, spreadsheet

pytestmark = pytest.mark.long


def named(name, content):
    content = content.encode() if isinstance(content, str) else content
    return {"name": name, "mimeType": "application/octet-stream", "buffer": content}


def open_wizard(page, file):
    page.goto("/admin/jobs/job/wizard/")
    page.locator("input[type=file]").set_input_files(file)
    return page.get_by_role("region", name="Preview")


def save_and_send(page, name, following):
    page.get_by_label("Name of the format").fill(name)
    page.get_by_role("button", name="Save and run").click()
    expect(page.locator("#output")).to_be_visible()
    upload(page, following, name)
    expect(page.locator("#format")).to_contain_text(f"Read with {name}")
    return page.locator("#output tbody tr").first.locator("td")


def test_columns_are_drawn_with_mouse_and_keyboard(page):
    def text(code):
        return f"NummerBenennung        Netto\n{code}01Hex bolt M8       1,50\n{code}02Nut              12,00\n"

    preview = open_wizard(page, named("lager.txt", text("0070")))
    expect(preview.locator("th")).to_have_text(["NummerBenennung", "Netto"])
    box = page.locator(".wizard-ruler pre").bounding_box()

    def at(place):
        return box["x"] + box["width"] * (place - 1) / 28, box["y"] + 10

    page.mouse.click(*at(4))
    expect(preview.locator("th").first).to_have_text("Num")
    page.mouse.move(*at(4))
    page.mouse.down()
    page.mouse.move(*at(9), steps=3)
    page.mouse.up()
    expect(preview.locator("th").first).to_have_text("NummerBe")
    page.keyboard.press("ArrowLeft")
    page.keyboard.press("ArrowLeft")
    expect(preview.locator("th")).to_have_text(["Nummer", "Benennung", "Netto"])
    page.get_by_role("button", name="Add a column").press("Enter")
    expect(page.get_by_role("slider")).to_have_count(3)
    page.keyboard.press("Delete")
    expect(page.get_by_role("slider")).to_have_count(2)
    expect(page.locator("#wizard")).to_have_attribute("aria-busy", "false")
    expect(save_and_send(page, "Lager", named("lager.txt", text("0080")))).to_have_text(
        ["008001", "Hex bolt M8", "1,50"]
    )


def test_a_feed_in_an_archive_with_pictures(page):
    def archive(month, code):
        feed = f'{{"ranges": [{{"id": 1}}], "lamps": [{{"lamp": "{code}", "size": {{"w": 1.10}}}}]}}'
        return named(
            "lamps.zip", zipped({f"lamps_2027-{month}.json": feed, "old.csv": "a,b\n1,2\n", "img/1.jpg": "jpg"})
        )

    preview = open_wizard(page, archive("01", "007"))
    page.get_by_label('Read "lamps_2027-01.json"').click()
    page.get_by_label('A row for each record in "lamps"').click()
    expect(preview.locator("th")).to_have_text(["lamp", "size/w"])
    page.get_by_label("Name for size/w").fill("width")
    expect(save_and_send(page, "Lamps", archive("02", "008"))).to_have_text(["008", "1.10"])
    page.get_by_text("1 picture came with the table").click()
    expect(page.locator("#pictures")).to_contain_text("img/1.jpg")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download the pictures").click()
    assert zipfile.ZipFile(io.BytesIO(download.value.path().read_bytes())).read("img/1.jpg") == b"jpg"


@pytest.mark.parametrize("kind", ["Page", "Spreadsheet"])
def test_markup_that_is_named_xls(page, kind):
    def file(code):
        web_page = f"<table><tr><td colspan=2>Our list<tr><th>{kind} no<th>Name<tr><td>{code}<td>Bolt</table>"
        return named(
            "list.xls", web_page if kind == "Page" else spreadsheet(row(f"{kind} no", "Name") + row(code, "Bolt"))
        )

    expect(open_wizard(page, file("001")).locator("th")).to_have_text([f"{kind} no", "Name"])
    expect(save_and_send(page, kind, file("002"))).to_have_text(["002", "Bolt"])
