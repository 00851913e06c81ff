"""A dry run's result never looks current when it is not, and it asks what a job would ask."""

import json
import os

import pytest
from playwright.sync_api import expect

from tests.e2e.editing import Editor, open_format_page, save
from tests.e2e.test_suggested_mapping import as_file, button

pytestmark = pytest.mark.long

TYPED = {"type": "normalization", "fields": [{"name": "price", "type": "number"}]}
STRUCTURED = "sku;name;price\nScrews;;\nA1;Bolt;1,50\nA2;Nut;2,50\nTools;;\nB1;Saw;9,90\nB2;File;3,10\n"


@pytest.fixture
def result(page):
    return page.locator("#dry-run-result")


def stale(page):
    return page.locator("#dry-run-result.sdm-stale")


def answer(page, value, action="Use this answer"):
    page.locator(".sdm-answer", has_text=value).first.click()
    button(page, action).click()


def open_list(page, session, name):
    address = "/admin/masterdata/masterdatalist/add/"
    page.goto(session.post(address, name=name, organization=1, list_type="articles").url)
    page.click("transformer-editor [data-tab=raw]")
    page.fill("[name=config]", json.dumps({"columns": {"article_id1": "sku", "description": "name"}}))
    page.click("transformer-editor [data-tab=form]")


def test_ticked_outputs_and_a_sample_that_was_saved_again(page, session, result, tmp_path):
    params = json.dumps({"columns": [{"name": "ean"}]})
    session.post("/admin/files/outputformat/add/", name="shop", organization=1, file_type="csv", params=params)
    page.goto(f"/admin/jobs/project/{session.add_project('Outputs')}/change/")
    (sample := tmp_path / "sample.csv").write_text("sku,name\nA,old\n")
    page.set_input_files("#dry-run-file", sample)
    button(page, "Dry run").click()
    expect(button(page, "Save and run this file")).to_be_visible()
    page.get_by_label("shop").check()
    expect(stale(page)).to_be_visible()
    expect(button(page, "Save and run this file")).to_be_hidden()
    button(page, "Dry run").click()
    expect(result.locator(".sdm-failed")).to_contain_text('"ean"')

    sample.write_text("sku,ean\nA,new\n")
    os.utime(sample, (0, sample.stat().st_mtime + 5))
    expect(page.locator("#dry-run-state")).to_contain_text("saved again")
    button(page, "Dry run").click()
    expect(page.locator("#dry-run-errors")).to_contain_text("Choose it again")
    page.set_input_files("#dry-run-file", sample)
    button(page, "Dry run").click()
    expect(result).to_contain_text("new")
    expect(stale(page)).to_have_count(0)

    params = json.dumps({"columns": [{"name": "Elsewhere"}]})
    session.post("/admin/files/inputformat/add/", name="Other tab", organization=1, file_type="csv", params=params)
    page.evaluate("dispatchEvent(new Event('focus'))")
    expect(stale(page)).to_be_visible()


def test_a_format_takes_the_answer_as_a_visible_option(page, result):
    editor = open_format_page(page, "Asked")
    editor.choose("csv")
    editor.paste({"columns": [{"name": "name"}, {"name": "Lager", "required": True}, None]})
    page.set_input_files("#dry-run-file", as_file(STRUCTURED.replace("sku", "Lager")))
    button(page, "Dry run").click()
    answer(page, "Heading")
    expect(result.locator(".sdm-stage")).to_contain_text("Heading")
    expect(editor.element.locator("select:visible").filter(has_text="Fill down")).to_have_value("fill_down")
    expect(page.locator("#dry-run-questions")).to_have_count(0)


def test_an_answer_holds_from_the_suggestion_to_the_download_and_can_be_kept(page, session, result):
    project = session.add_project("Doubts", TYPED)
    page.goto(f"/admin/jobs/project/{project}/change/")
    page.set_input_files("#dry-run-file", as_file("sku;price\nA;1.299\n"))
    button(page, "Suggest a mapping").click()
    button(page, "Use this mapping").click()
    answer(page, "1299")
    expect(page.locator("#dry-run-questions")).to_contain_text("Answers that hold for this file only")
    with page.expect_navigation():
        button(page, "Save and run this file").click()
    job = int(page.url.split("/")[-3])
    assert session.outcome(job) == "done"
    assert "1299" in session.download(job, "output.csv").decode("utf-8-sig")
    expect(page.locator(".sdm-status.sdm-done").first).to_be_visible()  # the page loads itself again when the job ends

    page.goto(f"/admin/jobs/project/{project}/change/")
    expect(page.locator("#dry-run-upload")).to_be_visible()
    button(page, "Dry run").click()
    button(page, "Ask again").click()  # it took the job's answer
    answer(page, "1299", "Use, and save in the input format")
    expect(page.locator("#dry-run-state")).to_contain_text("The answer is kept")
    later = session.upload(project, "next.csv", b"sku;price\nB;2.500\n")
    assert session.outcome(later) == "done"
    assert "2500" in session.download(later, "output.csv").decode("utf-8-sig")


def test_a_list_takes_the_answer_and_notices_another_mode(page, session, result):
    open_list(page, session, "Asked")
    page.set_input_files("#dry-run-file", as_file(STRUCTURED))
    page.locator(".sdm-answer").first.click()
    button(page, "Use this answer").click()
    expect(result).to_contain_text("The list would have 4 records")
    expect(page.locator("#reader-headings")).to_have_value("skip")
    page.select_option("[name=mode]", "upsert")
    expect(stale(page)).to_be_visible()
    page.select_option("[name=mode]", "replace")
    expect(stale(page)).to_have_count(0)
    page.fill("[name=hold_percent]", "3")
    expect(stale(page)).to_be_visible()


def test_a_factor_is_typed_as_people_write_it(page, session):
    field = {"name": "price", "transformations": [{"name": "multiply", "factor": 2}]}
    project = session.add_project("Factor", {"type": "normalization", "fields": [field]})
    page.goto(f"/admin/jobs/project/{project}/change/")
    editor = Editor(page)
    for typed, factor in {
        "1,19": 1.19,
        "0,190": 0.19,
        "1.234,5": 1234.5,
        "1 000": 1000,
        ",5": 0.5,
        "1.000": "1.000",
    }.items():
        editor.field("Multiply by").fill(typed)
        assert json.loads(editor.value())["fields"][0]["transformations"][0]["factor"] == factor
    editor.field("Multiply by").fill("1,190")
    save(page, succeeds=False)
    question = 'Is "1,190" the number 1190 or 1.19?'
    expect(page.locator(".errorlist")).to_contain_text(f"Field price > Multiply > Multiply by: {question}")
    expect(editor.element.locator(".rjf-error-text")).to_contain_text(question)


def test_a_large_files_first_rows_are_shown_and_then_replaced(page, session, result, tmp_path):
    page.goto(f"/admin/jobs/project/{session.add_project('Large', TYPED)}/change/")
    rows = "".join(f"A{row};Bolt {row};{row},50\n" for row in range(2_000_000))
    (sample := tmp_path / "large.csv").write_text(f"sku;name;price\n{rows}B;Nut;n/a\n")
    page.set_input_files("#dry-run-file", sample)
    button(page, "Dry run").click()
    expect(result).to_contain_text("This covers only the first", timeout=60_000)
    expect(result).to_contain_text("2,000,001 rows in, 2,000,000 out.", timeout=60_000)
    expect(result).not_to_contain_text("covers only")
