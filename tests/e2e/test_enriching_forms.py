"""Measures, a select from a list, extraction and variants are set up in forms, and used by a supplier."""

from playwright.sync_api import expect

from tests.e2e.editing import open_step_page, save
from tests.e2e.test_first_import import as_file
from tests.e2e.test_lookups import add_step, click, pick, upload
from tests.e2e.test_suppliers import link, up_to_columns

COLOURS = "code;de\nwhite;weiß|reinweiß\nred;rot\n"
ARTICLES = """Artikelnummer;Bezeichnung;model;colour;Gewicht (kg)
1;Heizer 1,5 kW;H1;Reinweiß;1,5
2;Heizer 2000W;H1;rot;2
3;Lampe 9W;L1;rot;schwer
"""


def import_colours(page):
    page.goto("/admin/masterdata/masterdatalist/add/")
    page.fill("[name=name]", "Shades")
    page.select_option("[name=organization]", label="Demo")
    page.select_option("[name=list_type]", "custom")
    page.click("[name=_save]")
    page.fill("[name=key]", "code")
    click(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Saved")
    click(page, "Import a file", "link")
    upload(page, "colours.csv", COLOURS)
    click(page, "Upload and import")
    expect(page.get_by_text("It is live, with 2 records")).to_be_visible()


def add_field(editor, name):
    editor.button("Add field").click()
    field = editor.element.locator("[data-key=fields] [data-holds=list] > [data-look]").last
    field.get_by_label("Name", exact=True).fill(name)
    return field


def set_up_project(page):
    open_step_page(page, "Heaters")
    page.fill("[name=key]", "sku")
    editor = add_step(page, "normalization")
    add_field(editor, "title")
    weight = add_field(editor, "weight")
    expect(weight.get_by_label("Unit", exact=True)).to_be_hidden()
    weight.get_by_label("Type", exact=True).select_option("measure")
    pick(weight.get_by_label("Unit", exact=True), "kg", "g")
    colour = add_field(editor, "colour")
    colour.get_by_label("Type", exact=True).select_option("select")
    colour.locator("[data-key=options_from] select").select_option(label="Values of a list")
    pick(colour.get_by_label("List", exact=True), "Shades", "Shades")
    pick(colour.get_by_label("Column with the value"), "code", "code")
    colour.locator("[data-key=synonyms] .rjf-add-button").click()
    pick(colour.get_by_label("column 1"), "de", "de")
    watt = add_step(page, "extraction").element
    watt.get_by_label("Name", exact=True).fill("watt")
    watt.get_by_label("From", exact=True).fill("title")
    pick(watt.get_by_label("Unit", exact=True), "kW", "W")
    variants = add_step(page, "variants")
    variants.field("New column for the parent").fill("parent")
    variants.element.locator("[data-key=by] input").fill("model")
    variants.element.locator("[data-key=axes] .rjf-add-button").click()
    variants.element.locator("[data-key=axes] input").fill("colour")
    save(page)


def test_from_forms_to_variants_in_the_catalogue(page, session):
    import_colours(page)
    set_up_project(page)
    page.goto("/admin/")
    page.locator("header").get_by_role("link", name="Set up a new supplier").click()
    page.get_by_label("Name of the supplier").fill("Warm & Co")
    page.locator("select[name=project]").select_option(label="Heaters")
    up_to_columns(page, as_file("warm.csv", ARTICLES))
    expect(page.get_by_label("Unit of weight")).to_have_value("kg")
    click(page, "Save and deliver this file")
    click(page, "Review and fix", "link")
    page.get_by_role("button", name="Fix Gewicht (kg) in row 4").click()
    page.get_by_label("New value").fill("0,25")
    expect(page.get_by_role("dialog").get_by_role("status")).to_contain_text("weight: 250")
    click(page, "Save fix")
    click(page, "Apply corrections")
    expect(page.get_by_role("link", name="Go to the output")).to_be_visible()

    page.goto("/admin/catalogue/catalogue/")
    if link(page, "Heaters").count():
        link(page, "Heaters").click()
    expect(page.get_by_role("row", name="Heizer 1,5 kW")).to_contain_text("white")
    expect(page.get_by_role("cell", name="1500", exact=True)).to_have_count(2)
    link(page, "Variants").click()
    expect(page.locator("tbody", has_text="H1")).to_contain_text("2 variants")
    link(page, "2").click()
    link(page, "All variants of H1").click()
    expect(page.locator(".sdm-rows tbody tr")).to_have_count(2)
