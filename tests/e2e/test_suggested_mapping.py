"""From a file to a working mapping by clicking, and dry runs of unsaved settings."""

import pytest
from playwright.sync_api import expect

from tests.e2e.editing import open_format_page

pytestmark = pytest.mark.long

GERMAN = """Art.-Nr.;Hersteller-Artikelnummer;Bezeichnung;Feld 7;Einkaufspreis;Regal
007;H-1;Schraube;4006381333931;1,50;R1
008;H-2;Mutter;5901234123457;0,20;R2
009;H-3;Scheibe;4012345678901;0,05;R3
"""
FRENCH = (
    "Emplacement;Désignation;Réf. fournisseur;Réf. fabricant;Gencod;Prix d'achat\nE9;Vis;F1;M1;4006381333931;2,10\n"
)


def as_file(text):
    return {"name": "sample.csv", "mimeType": "text/csv", "buffer": text.encode()}


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


def confirm_and_save(page):
    button(page, "Use this mapping").click()
    expect(page.locator("#dry-run-state")).to_contain_text("The mapping is now step 1")
    button(page, "Save the project").click()
    expect(page.locator(".messagelist .success")).to_be_visible()


def test_an_empty_project_gets_its_mapping_and_then_learns_a_second_supplier(page, session):
    project = session.add_project("Suggested")
    page.goto(f"/admin/jobs/job/{session.upload(project, 'german.csv', GERMAN.encode())}/change/")
    page.get_by_role("link", name="Suggest a mapping from this file").click()
    expect(page.locator("#suggested-targets tr", has=page.get_by_label("Take gtin"))).to_contain_text("4006381333931")
    expect(page.get_by_label("Type of purchase_price")).to_have_value("number")
    page.get_by_label("Name for Regal").fill("shelf")
    page.get_by_label("Name for purchase_price").fill("cost_price")
    confirm_and_save(page)

    page.set_input_files("#dry-run-file", as_file(FRENCH))
    button(page, "Suggest a mapping").click()
    expect(page.get_by_label("Column for shelf")).to_have_value("")
    page.get_by_label("Column for shelf").select_option("Emplacement")
    page.get_by_label("Column for manufacturer_sku").select_option("None: leave it empty in such files")
    confirm_and_save(page)

    for text, first_row in (
        (GERMAN, "007,H-1,Schraube,4006381333931,1.5,R1"),
        (FRENCH, "F1,,Vis,4006381333931,2.1,E9"),
    ):
        job = session.upload(project, "next.csv", text.encode())
        assert session.outcome(job) == "done"
        lines = session.download(job, "output.csv").decode("utf-8-sig").splitlines()
        assert lines[:2] == ["sku,manufacturer_sku,title,gtin,cost_price,shelf", first_row]


def test_another_column_for_a_mapped_field_leaves_the_first_supplier_alone(page, session):
    first, second = "Art.-Nr.;Preis;Netto;Regal\n01;1.234,50;1,00;R\n", "Art.-Nr.;Preis;Netto\n02;9,90;7,25\n"
    fields = [{"name": "sku", "from": "Art.-Nr."}, {"name": "price", "from": "Preis"}]
    project = session.add_project("Two prices", {"type": "mapping", "fields": fields})
    assert session.outcome(session.upload(project, "first.csv", first.encode())) == "done"
    page.goto(f"/admin/jobs/project/{project}/change/")
    page.set_input_files("#dry-run-file", as_file(second))
    button(page, "Suggest a mapping").click()
    page.get_by_label("Column for price").select_option("Netto")
    page.get_by_label("Name for Netto").fill("SKU")
    button(page, "Use this mapping").click()
    expect(page.locator("#mapping-problem")).to_contain_text('"SKU" is there twice')
    page.get_by_label("Take Netto").uncheck()
    button(page, "Use this mapping").dblclick()
    expect(page.locator("#dry-run-state")).to_contain_text('It lacks "Regal"')
    button(page, "Save the project").click()
    expect(page.locator(".messagelist .success")).to_be_visible()

    for text, row in ((first, "01,1234.5"), (second, "02,7.25")):
        job = session.upload(project, "next.csv", text.encode())
        assert session.outcome(job) == "done"
        assert session.download(job, "output.csv").decode("utf-8-sig").splitlines() == ["sku,price", row]
    assert session.outcome(session.upload(project, "next.csv", first.replace("Preis", "P").encode())) == "failed"


def test_columns_are_checked_as_chosen_and_the_sample_is_run_on_saving(page, session):
    page.goto("/admin/jobs/project/add/")
    page.fill("[name=name]", "Checked")
    page.select_option("[name=organization]", label="Demo")
    page.set_input_files("#dry-run-file", as_file("EAN;Rollen\n4006381333931;viele\n4006381333932;2\n"))
    button(page, "Suggest a mapping").click()
    expect(page.locator("#suggested-targets")).to_contain_text("would set aside 1 of the file's 2 rows")
    page.get_by_label("Type of gtin").select_option("gtin")
    page.get_by_label("Name for Rollen").fill("rolls")
    page.get_by_label("Type of Rollen").select_option("integer")
    button(page, "Use this mapping").click()
    button(page, "Save and run this file").click()
    expect(page.locator("#rejected")).to_contain_text('Column "rolls": "viele" is not a number')
    expect(page.locator("#rejected")).to_contain_text("its check digit is wrong")


def test_a_new_mapping_goes_before_the_steps_that_need_it(page, session):
    fields = [{"name": "purchase_price", "type": "number", "transformations": [{"name": "multiply", "factor": 100}]}]
    page.goto(
        f"/admin/jobs/project/{session.add_project('Needs', {'type': 'normalization', 'fields': fields})}/change/"
    )
    page.set_input_files("#dry-run-file", as_file(GERMAN))
    button(page, "Suggest a mapping").click()
    button(page, "Use this mapping").click()
    expect(page.locator(".sdm-stage", has_text="Step 2: normalization")).to_contain_text("1,50 → 150")


def test_a_list_takes_its_suggestions_only_when_confirmed(page, session):
    page.goto(
        session.post(
            "/admin/masterdata/masterdatalist/add/", name="Suggested", organization=1, list_type="articles"
        ).url
    )
    page.set_input_files("#dry-run-file", as_file(GERMAN))
    expect(page.get_by_label("Column for article_id1")).to_have_value("Art.-Nr.")
    expect(page.get_by_label("Expression for article_id1")).to_have_value("")
    button(page, "Use these mappings").click()
    expect(page.get_by_label("Expression for description")).to_have_value("Bezeichnung")
    expect(page.locator("#dry-run-result")).to_contain_text("The list would have 3 records")


def test_a_dry_run_tries_an_unsaved_format(page):
    editor = open_format_page(page, "Never saved")
    editor.choose("csv")
    editor.paste({"columns": [{"name": "bin", "value_from": "Regal"}]})
    page.set_input_files("#dry-run-file", as_file(GERMAN))
    button(page, "Dry run").click()
    expect(page.locator(".sdm-stage th[scope=col]")).to_have_text(["bin"])
    editor.paste({"columns": [{"name": "Regall"}]})
    expect(page.locator("#dry-run-state")).to_contain_text("The settings have changed")
    button(page, "Dry run").click()
    expect(page.locator("#dry-run-result")).to_contain_text('lacks column "Regall"')
