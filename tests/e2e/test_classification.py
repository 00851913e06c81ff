"""A classification step is set up without JSON, and its proposals are confirmed by keyboard."""

import re

from playwright.sync_api import expect

from tests.e2e.editing import open_step_page, save
from tests.e2e.test_lookups import add_step, click
from tests.engine.titles import as_csv, titles

LATER = "N1,Zeta thin cable,\nN2,Zeta thick cable,\nN3,Zeta warm lamp,\nN4,Zeta cold lamp,\nN5,Qqq <b>xxy</b>,\n"


def says(page, text):
    expect(page.locator("#categories")).to_contain_text(text)


def test_from_no_examples_to_proposals_that_are_confirmed_by_keyboard(page, session):
    open_step_page(page, "Categories")
    step = add_step(page, "classification")
    step.field("Column for the category").fill("category")
    step.field("column 1").fill("title")
    expect(step.field("Precision")).to_be_visible()
    save(page)
    project = int(re.search(r"/project/(\d+)/", page.url)[1])
    first = as_csv([row for row in titles(60) if re.search("cable|lamp", row[0])], with_categories=False)
    page.goto(f"/admin/jobs/job/{session.upload(project, 'first.csv', first.encode())}/change/")
    click(page, "Confirm categories", "link")
    says(page, "too few examples")
    for word, category in (("cable", "Cables"), ("lamp", "Lamps")):
        page.get_by_label("Only articles with these words").fill(word)
        with page.expect_navigation():
            page.keyboard.press("Enter")
        page.get_by_label("Category for all these rows").fill(category)
        page.keyboard.press("Enter")
        says(page, "No row that is left has these words")
    click(page, "Back to the job", "link")

    job = session.upload(project, "later.csv", (first + LATER).encode())
    page.goto(f"/admin/jobs/job/{job}/change/")
    click(page, "Confirm categories", "link")
    says(page, "5 rows wait for a category")
    page.get_by_role("button", name="Confirm all 2 rows").dblclick()
    says(page, "3 rows wait")
    page.keyboard.press("u")
    says(page, "5 rows wait")
    page.keyboard.press("p")
    expect(page.get_by_role("heading", name="Cables")).to_be_visible()
    page.wait_for_load_state()
    page.keyboard.press("c")
    expect(page.get_by_role("heading", name="Lamps")).to_be_visible()
    page.go_back()
    says(page, "3 rows wait")
    page.wait_for_load_state()
    page.keyboard.type("11")
    says(page, "Qqq <b>xxy</b>")
    page.keyboard.type("oOdd parts\n")
    click(page, "Back to the job", "link")
    rows = session.download(job, "output.csv").decode("utf-8-sig").splitlines()
    assert [row.rpartition(",")[2] for row in rows[-5:]] == ["Cables", "Cables", "Lamps", "Lamps", "Odd parts"]
    assert session.status(job) == "done"
