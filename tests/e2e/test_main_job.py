"""A catalogue manager's first visit, in a browser, through a real worker."""

import json

import openpyxl
from playwright.sync_api import expect

FORMAT = {
    "sheets": [
        {"name": "Goods", "columns": [{"name": "Code"}, {"name": "Label"}]},
        {"name": "Costs", "columns": [{"name": "Code"}, {"name": "Cost"}], "join": {"on": ["Code"], "how": "left"}},
    ]
}
MAPPING = {"fields": [{"name": "sku", "from": "Code"}, {"name": "Label"}, {"name": "cents", "from": "Cost"}]}
NORMALIZATION = {
    "fields": [{"name": "cents", "type": "number", "transformations": [{"name": "multiply", "factor": 100}]}]
}
DROP = """([name, text]) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File([text], name));
    document.querySelector(".sdm-dropzone").dispatchEvent(new DragEvent("drop", {dataTransfer, bubbles: true}));
}"""


def paste(within, params):
    within.get_by_role("tab", name="Raw JSON").click()
    within.locator("textarea[name$=params]").fill(json.dumps(params))


def download(page, section, link):
    with page.expect_download() as started:
        page.locator(section).get_by_role("link", name=link).click()
    return started.value.path()


def test_the_printed_login_leads_to_finished_examples(anonymous_page, service):
    page = anonymous_page
    page.goto("/")
    page.get_by_label("Username").fill(service.username)
    page.get_by_label("Password").fill(service.password)
    page.get_by_role("button", name="Log in").click()
    page.wait_for_url("**/admin/")

    for job in (1, 2, 3):
        page.goto(f"/admin/jobs/job/{job}/change/")
        expect(page.locator("#format")).to_contain_text("Read with")
        first_cell = page.locator("#output td").first.inner_text()
        assert (
            download(page, "#output", "Download CSV")
            .read_text("utf-8-sig")
            .splitlines()[1]
            .startswith(f"{first_cell},")
        )


def test_from_a_new_format_to_the_download(page, tmp_path):
    book = openpyxl.Workbook()
    for name, rows in {
        "Goods": [["Code", "Label"], ["007", "Säge"], ["008", "Feile"]],
        "Costs": [["Code", "Cost"], ["008", "on request"], ["007", 19.99]],
    }.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(tmp_path / "goods.xlsx")

    page.goto("/admin/files/inputformat/add/")
    page.locator("#id_name").fill("Goods and costs")
    paste(page, FORMAT)
    page.get_by_role("tab", name="Form").click()
    page.get_by_role("button", name="Save", exact=True).click()
    expect(page.locator(".messagelist")).to_contain_text("was added")
    page.get_by_role("button", name="Try Goods and costs first").click()
    expect(page.locator("#result_list tbody tr").first).to_contain_text("Goods and costs")

    page.goto("/admin/jobs/project/add/")
    page.locator("#id_name").fill("In cents")
    for number, (step_type, params) in enumerate([("normalization", NORMALIZATION), ("mapping", MAPPING)]):
        page.get_by_text("Add another Step").click()
        page.locator(f"#id_steps-{number}-type").select_option(step_type)
        paste(page.locator(f"#steps-{number}"), params)
    page.locator("#steps-1").get_by_role("button", name="Move step up").click()
    page.get_by_role("button", name="Save", exact=True).click()
    row = page.get_by_role("row", name="In cents")
    expect(row).to_contain_text("Mapping → Normalization")

    row.get_by_role("link", name="Upload a file").click()
    page.locator("#id_file").set_input_files(tmp_path / "goods.xlsx")
    page.get_by_role("button", name="Upload and run").click()
    expect(page.locator("h1 .sdm-status")).to_have_text("Needs review")
    expect(page.locator("#format")).to_contain_text("Read with Goods and costs")
    assert download(page, "#output", "Download CSV").read_text("utf-8-sig").splitlines() == [
        "sku,Label,cents",
        "007,Säge,1999",
    ]
    assert "on request" in download(page, "#rejected", "Download CSV").read_text("utf-8-sig")

    page.once("dialog", lambda question: question.accept())
    page.get_by_role("button", name="Accept").click()
    expect(page.locator("h1 .sdm-status")).to_have_text("Done")


def test_a_dropped_file_that_is_refused_says_why(page, session):
    page.goto(f"/admin/jobs/job/add/?project={session.add_project('Dropped')}")
    page.evaluate(DROP, ["nothing.csv", ""])
    page.get_by_role("button", name="Upload and run").click()
    expect(page.locator(".sdm-callout")).to_contain_text("This file was refused")
    expect(page.locator(".sdm-callout")).to_contain_text("empty")


def test_a_file_past_the_limit_is_not_sent(page, session):
    page.goto(f"/admin/jobs/job/add/?project={session.add_project('Too large')}")
    page.evaluate(DROP, ["prices.csv", "sku\nA1\n"])
    page.locator("#upload-form [type=file]").evaluate("input => input.dataset.maxBytes = 1")
    page.get_by_role("button", name="Upload and run").click()
    hint = page.locator(".sdm-dropzone .sdm-hint").text_content()
    expect(page.locator("#upload-errors")).to_have_text(f"This file is too large. SDM takes {hint}")
