"""A catalogue manager sets up a list in the browser, through real workers."""

import json

from playwright.sync_api import expect

HEADER = "Artikelnummer;Bezeichnung;Farbe;Listenpreis;Lagerort\r\n"
ROWS = [f'00{number};"Türgriff; Größe {number}";weiß;{number},90;A-1\r\n' for number in range(10)]


def german_file(rows):
    return {"name": "Artikel.csv", "mimeType": "text/csv", "buffer": "".join([HEADER, *rows]).encode("cp1252")}


def add_list(page, name):
    page.goto("/admin/masterdata/masterdatalist/add/")
    page.fill("[name=name]", name)
    page.select_option("[name=organization]", label="Demo")
    page.select_option("[name=list_type]", "articles")
    page.click("[name=_save]")
    expect(page.locator(".sdm-savebar")).to_contain_text("No unsaved changes")


def click(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def import_file(page, rows):
    click(page, "Import a file", "link")
    page.set_input_files("[name=file]", german_file(rows))
    click(page, "Upload and import")


def config_in(page):
    return json.loads(page.locator("[name=config]").input_value())


def test_the_demo_has_a_list_with_records(page):
    page.goto("/admin/masterdata/masterdatalist/")
    click(page, "Eisenhof articles", "link")
    click(page, "Imports", "link")
    page.locator(".sdm-imports tbody th a").click()
    click(page, "Open the list", "link")
    expect(page.get_by_role("cell", name="Spreizdübel 8 mm weiß")).to_be_visible()


def test_a_german_file_is_configured_by_way_of_the_dry_run_then_held_accepted_and_rolled_back(page):
    add_list(page, "Türgriffe")
    result = page.locator("#dry-run-result")
    page.get_by_label("Sample file").set_input_files(german_file(ROWS))
    expect(result).to_contain_text("5 of the file's 5 columns are not mapped")
    click(page, "Use these parameters")
    page.get_by_label("Column name for Artikelnummer").select_option("article_id1")
    page.get_by_label("Expression for description").fill("{Bezeichnung} {Farbe}")
    page.get_by_label("Column name for Listenpreis").select_option("gross_price")
    page.get_by_label("File name pattern 1").fill("Artikel*.csv")
    expect(page.locator(".sdm-unmapped:visible input")).to_have_value("Lagerort")
    expect(page.locator(".sdm-savebar")).to_contain_text("Unsaved changes")
    click(page, "Start dry run")
    expect(result).to_contain_text("The list would have 10 records")
    expect(result).to_contain_text("Türgriff; Größe 3 weiß")
    click(page, "Save")
    expect(page.locator(".messagelist")).to_contain_text("Saved")
    expect(page.locator(".sdm-list-head")).to_contain_text("Nothing is live yet")
    assert config_in(page) == {
        "file_name_patterns": ["Artikel*.csv"],
        "file_reader_kwargs": {"delimiter": ";", "encoding": "cp1252"},
        "columns": {
            "article_id1": "Artikelnummer",
            "description": "{Bezeichnung} {Farbe}",
            "partition_id": "'main'",
            "gross_price": "Listenpreis",
        },
    }

    import_file(page, ROWS)
    click(page, "Open the list", "link")
    page.get_by_label("Search the records").fill("größe 007")
    click(page, "Search")
    expect(page.locator(".sdm-rows td")).to_have_text(["007", "Türgriff; Größe 7 weiß", "main", "7,90"])

    import_file(page, ROWS[:5])
    expect(page.locator(".sdm-callout")).to_contain_text("remove 5 of the list's 10 records")
    click(page, "Accept and publish")
    click(page, "Open the list", "link")
    expect(page.locator(".sdm-list-head")).to_contain_text("Version 2 is live, with 5 records")
    click(page, "Versions", "link")
    click(page, "Make live: Version 1")
    expect(page.locator(".sdm-list-head")).to_contain_text("Version 1 is live, with 10 records")


def test_the_form_and_the_json_stay_in_step(page):
    add_list(page, "In step")
    bar, raw = page.locator(".sdm-savebar"), page.locator("[name=config]")
    expect(page.get_by_label("Expression for partition_id")).to_have_value("'main'")
    page.get_by_label("File name pattern 1").fill("a.csv")
    assert config_in(page) == {"file_name_patterns": ["a.csv"]}  # the prefilled row alone is no mapping

    click(page, "Raw JSON", "tab")
    raw.fill("{")
    expect(bar).to_contain_text("The JSON is not valid")
    hidden = {"query": "Preis > 0", "apply_common_functions": [{"strip": "description"}]}
    raw.fill(json.dumps(hidden | {"columns": {"colour": "Farbe", "article_id1": "Art.\nNr"}}))
    click(page, "Form", "tab")
    expect(page.locator(".sdm-mark:visible")).to_have_count(1)
    click(page, "Save")
    expect(page.locator(".errornote")).to_contain_text("Column mappings > colour")
    expect(page.locator("tr", has=page.get_by_label("Expression for colour")).locator(".sdm-problem")).to_be_visible()
    click(page, "Remove colour")

    click(page, "Add column mapping")
    page.keyboard.press("ArrowDown")  # passes the empty starred row's name
    page.keyboard.press("ArrowDown")
    page.keyboard.press("Tab")
    page.keyboard.type("Kunde")
    page.get_by_label("Separator", exact=True).select_option("\t")
    columns = {"article_id1": "Art.\nNr", "partition_id": "Kunde"}
    assert config_in(page) == hidden | {"columns": columns, "file_reader_kwargs": {"delimiter": "\t"}}

    with page.expect_navigation():
        click(page, "Discard", "link")
    expect(bar).to_contain_text("No unsaved changes")
    assert config_in(page) == {}
