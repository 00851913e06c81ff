"""Markup in a file's name, sheet, header and cells stays text in all that the pages' scripts draw."""

import pytest
from playwright.sync_api import expect

from tests.e2e.editing import Editor
from tests.engine.helpers import workbook

MARKUP = "'\"><x-mark a=1>"
ROWS = [["sku", f"Price {MARKUP}", "price"], *([f"{n}{MARKUP}", MARKUP, MARKUP if n else 1] for n in range(3))]
BOOK = workbook(**{MARKUP: ROWS})
ESCAPED = "&apos;&quot;&gt;&lt;x-mark a=1&gt;"
XML = f'<shop sender="{ESCAPED}">{f"<item><sku>{ESCAPED}</sku><text>{ESCAPED}</text></item>" * 3}</shop>'.encode()
NUMBERS = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}


@pytest.fixture
def page(page):
    """A browser builds a custom element wherever its tag is taken for markup, however briefly."""
    report = "constructor() { super(); console.error('Markup became an element.'); }"
    page.add_init_script(f"customElements.define('x-mark', class extends HTMLElement {{ {report} }})")
    return page


def choose(page, selector, content=BOOK):
    page.set_input_files(selector, {"name": f"{MARKUP}.dat", "mimeType": "text/html", "buffer": content})


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.parametrize("content", [BOOK, XML], ids=["workbook", "xml"])
def test_the_wizard(page, content):
    page.goto("/admin/jobs/job/wizard/")
    if page.locator("[name=organization]").count():
        page.select_option("[name=organization]", label="Demo")
    choose(page, "input[type=file]", content)
    expect(page.get_by_role("region", name="Preview")).to_contain_text(MARKUP)


def test_the_review_and_an_explanation(page, session):
    job = session.upload(session.add_project(f"Review {MARKUP}", NUMBERS), "markup.xlsx", BOOK)
    assert session.outcome(job) == "review"
    page.goto(f"/admin/jobs/job/{job}/review/")
    press(page, "Fix price in row 3")
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("x-mark")
    page.get_by_label("New value").fill(f"2 {MARKUP}")
    press(page, "Save fix")
    expect(page.locator("#log")).to_contain_text(f"2 {MARKUP}")
    page.goto(f"/admin/jobs/job/{job}/change/")
    page.locator("#output td").nth(1).click()
    expect(page.get_by_role("dialog")).to_contain_text(f"Price {MARKUP}")


def test_a_projects_suggestions_dry_run_and_editor(page, session):
    page.goto(f"/admin/jobs/project/{session.add_project(f'Dry {MARKUP}')}/change/")
    choose(page, "#dry-run-file")
    press(page, "Suggest a mapping")
    expect(page.locator("#suggested-targets")).to_contain_text(MARKUP)
    press(page, "Use this mapping")
    expect(page.locator(".sdm-stage", has_text="Step 1")).to_contain_text(MARKUP)
    Editor(page).paste({"fields": [{"name": MARKUP, "from": f"No {MARKUP}"}]})
    press(page, "Dry run")
    expect(page.locator("#dry-run-result")).to_contain_text("which the table lacks")
    Editor(page).paste({"fields": [{"name": MARKUP, MARKUP: MARKUP}]})
    page.click("[name=_continue]")
    expect(page.locator(".errornote")).to_be_visible()
    expect(page.locator("#content")).to_contain_text("x-mark")


def test_a_lists_dry_run_and_suggestions(page, session):
    form = {"name": f"List {MARKUP}", "organization": 1, "list_type": "articles"}
    page.goto(session.post("/admin/masterdata/masterdatalist/add/", **form).url)
    choose(page, "#dry-run-file")
    press(page, "Use these mappings")
    press(page, "Start dry run")
    expect(page.locator("#dry-run-result")).to_contain_text("The list would have")
    expect(page.locator("#dry-run-result")).to_contain_text(MARKUP)
