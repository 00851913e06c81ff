"""A ZIP's pictures reach their rows and a bundle, set up without JSON. An invited member chooses a password."""

import io
import re
import zipfile

import pytest
from PIL import Image
from playwright.sync_api import expect

from tests.e2e.editing import open_format_page, open_step_page, save
from tests.e2e.test_lookups import add_step, click
from tests.engine.helpers import zipped

pytestmark = pytest.mark.long


def photo(colour):
    Image.new("RGB", (400, 300), colour).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_pictures_from_a_zip(page):
    open_format_page(page, "Shop", "outputformat").field("Bundle the pictures").check()
    save(page)
    open_step_page(page, "With pictures")
    page.get_by_label("Shop", exact=False).check()
    add_step(page, "pictures").field("Column for the pictures").fill("image")
    save(page)
    click(page, "Upload a file", "link")
    pictures = {"img/1.png": photo("red"), "img/2.png": photo("navy"), "img/spare.png": photo("green")}
    archive = zipped({"a.csv": "sku;image\nA;1.PNG, 2.png\nB;3.png\n", **pictures})
    page.set_input_files("[name=file]", {"name": "all.zip", "mimeType": "application/zip", "buffer": archive})
    page.get_by_role("button", name=re.compile("^Upload and")).click()
    expect(page.get_by_alt_text("2.png")).to_have_js_property("naturalWidth", 160)
    expect(page.locator("#pictures")).to_contain_text(re.compile("Missing.*3.png.*Not used.*img/spare.png", re.DOTALL))
    with page.expect_download() as download:
        click(page, "Download Shop.zip", "link")
    with zipfile.ZipFile(download.value.path()) as bundle:
        paths = bundle.read("Shop.csv").decode().splitlines()[1].removeprefix("A,").split("|")
        assert list(map(bundle.read, paths)) == [pictures["img/1.png"], pictures["img/2.png"]]


def test_an_invitation_without_a_mail_server(page):
    page.goto("/admin/accounts/membership/add/")
    page.select_option("[name=organization]", label="Demo")
    page.get_by_label("Username").fill("buyer")
    page.get_by_label("E-mail address").fill("buyer@example.com")
    page.click("[name=_save]")
    click(page, "Open the invitation, and pass it on.", "link")
    link = page.locator("#link").get_attribute("href")
    page.context.clear_cookies()
    page.goto(link)
    for name in ("new_password1", "new_password2"):
        page.fill(f"[name={name}]", "plum-orchard-42")
    click(page, "Set my password")
    page.get_by_label("Username").fill("buyer")
    page.get_by_label("Password").fill("plum-orchard-42")
    click(page, "Log in")
    click(page, "My settings", "link")
    expect(page.get_by_label("E-mail address")).to_have_value("buyer@example.com")
