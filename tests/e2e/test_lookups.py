"""A discount list is imported, and a project computes net prices with it. No JSON is typed."""

import re

from playwright.sync_api import expect

from tests.e2e.editing import Editor, open_step_page, save

DISCOUNTS = "Gruppe;Rabatt\nR1;30\nR2;12,5\n"
PRICES = "sku;group;list;per\n001;R1;17,50;100\n002;R2;8,00;1\n003;R9;20,00;10\n"


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def upload(page, name, text):
    page.set_input_files("[name=file]", {"name": name, "mimeType": "text/csv", "buffer": text.encode()})


def add_step(page, kind):
    page.locator(".sdm-steps .add-row a").click()
    editor = Editor(page, page.locator(".inline-related:not(.empty-form) config-editor").count() - 1)
    editor.choose(kind)
    return editor


def pick(field, offered, value):
    field.click()
    expect(field).to_have_attribute("list", "lookup-choices")
    expect(field.page.locator(f"#lookup-choices option[value='{offered}']")).to_be_attached()
    field.fill(value)


def import_discounts(page):
    page.goto("/admin/masterdata/masterdatalist/add/")
    page.fill("[name=name]", "Discounts")
    page.select_option("[name=organization]", label="Demo")
    page.select_option("[name=list_type]", "custom")
    page.click("[name=_save]")
    page.fill("[name=key]", "code")
    for column, source in (("code", "Gruppe"), ("percent", "Rabatt")):
        click(page, "Add column mapping")
        page.keyboard.type(column)
        page.get_by_label(f"Expression for {column}").fill(source)
    add_step(page, "filter").field("Keep rows where").fill("percent > 0")
    sample = {"name": "sample.csv", "mimeType": "text/csv", "buffer": (DISCOUNTS + "R0;0\n").encode()}
    page.get_by_label("Sample file").set_input_files(sample)
    expect(page.locator("#dry-run-result")).to_contain_text("The list would have 2 records")
    click(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Saved")
    expect(page.locator(".sdm-savebar")).to_contain_text("No unsaved changes")
    click(page, "Import a file", "link")
    upload(page, "discounts.csv", DISCOUNTS + "R0;0\n")
    click(page, "Upload and import")
    expect(page.get_by_text("It is live, with 2 records")).to_be_visible()


def test_net_prices_from_a_discount_list(page, session):
    import_discounts(page)
    open_step_page(page, "Net prices")
    lookup = add_step(page, "lookup")
    pick(lookup.field("List"), "Discounts", "Discount")
    lookup.element.locator("[data-key=on] .rjf-add-button").click()
    lookup.field("Column here").fill("group")
    lookup.field("Column in the list").fill("code")
    expect(lookup.field("If it is not in the list")).to_be_visible()
    compute = add_step(page, "compute")
    compute.button("Add field").click()
    compute.field("Name").fill("net")
    compute.field("Expression").fill("round(list * (100 - percent) / 100 / per, 4)")
    save(page, succeeds=False)
    expect(lookup.element).to_contain_text("There is no list")
    pick(lookup.field("List"), "Discounts", "Discounts")
    pick(lookup.field("Column in the list"), "code", "code")
    lookup.element.locator("[data-key=take] .rjf-add-button").click()
    pick(lookup.field("column 1"), "percent", "percent")
    save(page)

    click(page, "Upload a file", "link")
    upload(page, "prices.csv", PRICES)
    page.get_by_role("button", name=re.compile("^Upload and")).click()
    click(page, "Review and fix", "link")
    job = int(re.search(r"/job/(\d+)/", page.url)[1])
    page.get_by_role("button", name="Fix group in row 4").click()
    page.get_by_label("New value").fill("R1")
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("group: R1")
    click(page, "Save fix")
    click(page, "Apply corrections")
    click(page, "Go to the output", "link")
    rows = session.download(job, "output.csv").decode("utf-8-sig").split()
    assert [(row[:3], float(row.rpartition(",")[2])) for row in rows[1:]] == [("001", 0.1225), ("002", 7), ("003", 1.4)]

    page.wait_for_load_state()
    page.locator("#output td").last.click()
    expect(page.get_by_role("dialog")).to_contain_text("Found by code “R1”")
    click(page, "List “Discounts”, version 1, record 1", "link")
    expect(page.get_by_role("cell", name="30", exact=True)).to_be_visible()
