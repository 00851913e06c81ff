"""Reviewing a job whose step multiplies, in a browser, through real workers."""

import json
import re
from concurrent.futures import ThreadPoolExecutor

from playwright.sync_api import expect

CENTS = {"name": "cents", "type": "number", "transformations": [{"name": "multiply", "factor": 100}]}
STEPS = [
    {"type": "mapping", "fields": [{"name": "sku"}, {"name": "cents", "from": "Preis"}]},
    {"type": "normalization", "fields": [CENTS]},
]
DELIVERY = b"sku;Preis\nA;19,99\nB;on request\nC;on request\nD;<i>soon\nE;1;2\n"


def test_from_rejected_rows_to_a_clean_next_delivery(page, session):
    project = session.add_project("Reviewed", *STEPS)
    job = session.upload(project, "prices.csv", DELIVERY)
    page.goto(f"/admin/jobs/job/{job}/change/")
    page.get_by_role("link", name="Review and fix").click()
    editor, message = page.get_by_role("dialog"), page.locator("#review-message")
    other_tab = page.context.new_page()
    other_tab.goto(page.url)

    page.get_by_role("button", name="Fix Preis in row 3").press("Enter")
    expect(editor).to_contain_text("Still rejected")
    page.keyboard.type("2,5")
    expect(editor.get_by_role("status")).to_contain_text("cents: 250")
    editor.get_by_label("Fix all 2 rejected rows").check()
    editor.get_by_label("Remember this fix").check()
    editor.get_by_label("New value").press("Enter")
    expect(message).to_have_text("Fixed 2 rows. The project remembers the fix.")
    expect(page.locator("#log")).to_contain_text("on request → 2,5")
    expect(page.get_by_role("button", name="Fix Preis in row 3")).to_be_focused()

    other_tab.get_by_role("button", name="Fix Preis in row 4").click()
    other_tab.get_by_label("New value").fill("3")
    other_tab.get_by_role("button", name="Save fix").click()
    expect(other_tab.get_by_role("alert")).to_contain_text('changed "on request" to "2,5"')
    other_tab.get_by_role("button", name="Replace with mine").click()
    expect(other_tab.locator("#review-message")).to_have_text("Fixed 1 row.")

    page.get_by_role("button", name="Apply corrections").click()
    expect(page.locator("#review-state")).to_contain_text("2 rows need a decision")
    for number in (5, 6):
        page.get_by_role("button", name=f"Drop row {number}").click()
        expect(page.get_by_role("button", name=f"Drop row {number}")).to_be_hidden()
    page.get_by_role("button", name="Apply corrections").click()
    page.get_by_role("link", name="Go to the output").click()
    assert session.download(job, "output.csv").decode("utf-8-sig").split() == ["sku,cents", "A,1999", "B,250", "C,300"]

    page.wait_for_load_state()
    page.locator("#output td").first.focus()
    for key in ("ArrowDown", "ArrowRight", "Enter"):
        page.keyboard.press(key)
    expect(page.get_by_role("dialog").locator(".sdm-value")).to_have_text(["on request", "2,5", "2,5", "250"])
    expect(page.get_by_role("dialog")).to_contain_text("Row 3, column “Preis”")

    later = session.upload(project, "later.csv", b"sku;Preis\nB;on request\n")
    assert session.outcome(later) == "done"
    assert session.download(later, "output.csv").decode("utf-8-sig").split() == ["sku,cents", "B,250"]


def test_of_several_fixes_of_one_cell_at_once_one_is_saved_and_the_others_are_told(session):
    job = session.upload(session.add_project("Crowded", *STEPS), "prices.csv", DELIVERY)
    assert session.outcome(job) == "review"
    url = f"/admin/jobs/job/{job}/review/"
    row, cell = re.search(r'id="cell-(\d+)-(\w+)"', session.get(url).decode()).groups()

    def fix(value):
        return json.loads(session.post(f"{url}fix/", row=row, cell=cell, value=value, seen=0).text)

    with ThreadPoolExecutor(6) as pool:
        answers = list(pool.map(fix, range(6)))
    assert sorted(sorted(answer) for answer in answers) == [["error", "seen"]] * 5 + [["message"]]
