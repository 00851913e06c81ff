"""The configuration editor in a browser, on the admin's own pages."""

import json
import uuid

import pytest
from playwright.sync_api import expect
from pydantic import BaseModel

from imports.configuration.editor.fields import ConfigField
from tests.e2e.editing import Editor, exactly, open_format_page, open_step_page, save

FORMATS = {
    "excel": {
        "sheets": [
            {"name": "Items", "columns": [{"name": "No"}, None], "skip_rows": 0, "required": True},
            {
                "name": "Features",
                "columns": [{"name": "No"}, {"name_from": "Feature{n}", "value_from": "Value{n}"}],
                "drop_duplicated_columns": True,
                "join": {"on": ["No"], "how": "left"},
            },
        ],
        "unique_columns": ["No"],
    },
    "csv": {"encoding": "latin-1", "separator": "\t", "columns": [{"name": "Title", "value_from": "Text"}, None]},
    "xml": {
        "sources": [
            {
                "root_paths": [["CATALOG", None, "ITEM"]],
                "columns": [
                    {"path": ["PRICE[@unit='EUR/m']", "AMOUNT"], "name": "price"},
                    {"path": ["/", "CATALOG", "@currency"]},
                    {"path": ["FEATURE"], "name_from": ["NAME"], "value_from": ["."]},
                ],
                "name_separator": "",
            }
        ]
    },
}
MAPPING = {"fields": [{"name": "title", "from": "{Brand} {Text}"}, {"name": "ean", "aliases": ["GTIN"]}]}
NORMALIZATION = {
    "transformations": [
        {"name": "regex", "pattern": "\\r?\\n", "substitution": "", "flags": ["multiline"], "force": False},
        {"name": "pad", "fill": " ", "length": 13},
        {"name": "multiply", "factor": 2.0},
        {"name": "set_value", "replacement": "one\r\ntwo"},
        {"name": "map_values", "values": {"10": "ten", "9": "", " a§b ": "x", "__proto__": "y"}},
        {"name": "capitalize"},
    ],
    "fields": [{"name": "ean", "type": "gtin", "requirement_level": "required", "rules": [{"name": "unique"}]}],
}


@pytest.fixture
def editor(page):
    return open_format_page(page, name=f"Format {uuid.uuid4()}")


@pytest.mark.parametrize("file_type", FORMATS)
def test_a_pasted_format_is_saved_as_it_was(page, editor, file_type):
    editor.choose(file_type)
    editor.paste(FORMATS[file_type])
    editor.edit_and_undo()
    save(page)
    assert editor.value() == exactly(FORMATS[file_type])


def test_added_steps_have_their_own_editors_and_lose_only_the_type_key(page):
    open_step_page(page, name=f"Project {uuid.uuid4()}")
    steps = {"mapping": MAPPING, "normalization": NORMALIZATION}
    for index, (step_type, params) in enumerate(steps.items()):
        page.locator(".add-row a").click()
        editor = Editor(page, index)
        editor.choose(step_type)
        editor.paste({"type": step_type, **params})
        editor.edit_and_undo()
    save(page)
    assert [Editor(page, index).value() for index in (0, 1)] == [exactly(params) for params in steps.values()]


def test_a_pasted_list_becomes_steps(page):
    open_step_page(page, name=f"Project {uuid.uuid4()}")
    page.locator(".add-row a").click()
    Editor(page).paste([{"type": "normalization", **NORMALIZATION}, {"type": "mapping", **MAPPING}])
    Editor(page).button("Make a step of each").click()
    save(page)
    assert [Editor(page, index).value() for index in (0, 1)] == [exactly(NORMALIZATION), exactly(MAPPING)]


def test_new_options_of_any_shape_appear_by_themselves(page, editor):
    class Pallet(BaseModel):
        max_layers: int = 3
        labels: str | list[str] | None = None

    editor.choose("csv")
    markup = ConfigField({"csv": Pallet}, "file_type").widget.render("params", '{"labels": ["a"]}')
    editor.element.evaluate("(editor, markup) => { editor.outerHTML = markup }", markup)
    expect(editor.field("Labels")).to_have_value('["a"]')
    editor.field("Max layers").fill("4")
    assert editor.value() == exactly({"max_layers": 4, "labels": ["a"]})


def test_a_format_built_in_the_form_holds_only_what_was_filled_in(page, editor):
    editor.choose("excel")
    editor.field("Sheet name").fill("Items")
    editor.field("Rows to skip").fill("0")
    editor.field("Name").fill("No")
    editor.button("Add column").first.click()
    expect(editor.field("Kind of column 2")).to_be_focused()
    editor.field("Kind of column 2").select_option(label="All other columns")
    editor.button("Move up").click()
    expect(editor.field("Kind of column 2")).to_have_value("0")
    expect(editor.button("Move down")).to_be_focused()
    expect(editor.field("Load")).to_be_hidden()
    editor.field("More options").first.check()
    editor.field("Headers run down").check()
    save(page)
    sheet = {"name": "Items", "columns": [None, {"name": "No"}], "skip_rows": 0, "transpose": True}
    assert editor.value() == exactly({"sheets": [sheet]})
    expect(editor.field("Headers run down")).to_be_visible()


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('{"columns": [{"nmae": "A"}]}', 'columns[0]: Unknown key "nmae"'),
        ('{"separator": ";"\n "encoding": "utf-8"}', "at line 2, column 2"),
        ('{"skip_rows": 1, "skip_rows": 2}', "given twice"),
        ('{"skip_rows": "2"}', "skip_rows: This must be a number"),
    ],
)
def test_what_the_form_cannot_show_stays_as_typed(page, editor, text, reason):
    editor.choose("csv")
    editor.paste(text)
    editor.choose("xml")
    editor.choose("csv")
    save(page, succeeds=False)
    expect(editor.message).to_contain_text(reason)
    expect(editor.raw).to_be_visible()
    expect(editor.raw).to_have_value(text)


def test_an_error_shows_at_its_field_until_that_is_edited(page, editor):
    editor.choose("csv")
    editor.paste({"columns": [{"name": "A"}, {"name": " "}]})
    save(page, succeeds=False)
    expect(page.locator(".errorlist")).to_have_text("Column 2 > Name: This must not be empty.")
    expect(editor.element.locator("input[aria-invalid=true]")).to_have_value(" ")
    editor.field("Name").nth(1).fill("B")
    expect(editor.element.locator(".rjf-error-text")).to_have_count(0)
    save(page)


def test_choosing_a_kind_adds_no_defaults_and_removing_leaves_nothing(page):
    open_step_page(page, name="Unsaved")
    page.locator(".add-row a").click()
    editor = Editor(page)
    editor.choose("normalization")
    editor.button("Add transformation").click()
    assert editor.value() == exactly({"transformations": [{"name": "capitalize"}]})
    editor.field("Kind of transformation 1").select_option(label="Multiply")
    editor.field("Multiply by").press_sequentially("2.0")
    assert editor.value() == exactly({"transformations": [{"name": "multiply", "factor": 2.0}]})
    editor.button("Remove").press("Enter")
    expect(editor.button("Add transformation")).to_be_focused()
    assert editor.value() == "{}"


def test_a_join_can_be_added_and_taken_away(editor):
    sheet = {"name": "Items", "columns": [None]}
    editor.choose("excel")
    editor.paste({"sheets": [sheet]})
    editor.field("Join").select_option(label="Join")
    editor.button("Add column").nth(1).click()
    editor.page.keyboard.type("No")
    assert editor.value() == exactly({"sheets": [sheet | {"join": {"on": ["No"]}}]})
    editor.field("Join").select_option(label="None")
    assert editor.value() == exactly({"sheets": [sheet]})


def test_changing_the_type_loses_nothing(editor):
    editor.choose("excel")
    editor.paste(FORMATS["csv"])
    editor.choose("csv")
    editor.field("Encoding").fill("cp1252")
    editor.choose("excel")
    expect(editor.message).to_contain_text("CSV settings come back")
    editor.field("Sheet name").fill("Items")
    editor.choose("csv")
    assert editor.value() == exactly(FORMATS["csv"] | {"encoding": "cp1252"})
    editor.choose("excel")
    expect(editor.field("Sheet name")).to_have_value("Items")


def test_format_json_changes_only_the_layout(editor):
    editor.choose("csv")
    editor.paste('{"z":2.0,"10":[1e3,12345678901234567890],"9":null}')
    editor.button("Format JSON").click()
    expect(editor.raw).to_have_value('{\n  "z": 2.0,\n  "10": [1e3, 12345678901234567890],\n  "9": null\n}')


def test_hundreds_of_columns_can_be_extended_and_saved(page, editor):
    columns = [{"name": f"Column {number}"} for number in range(200)]
    editor.choose("csv")
    editor.paste({"columns": columns})
    editor.element.locator(".rjf-add-button:text-is('Add column')").first.click()
    page.keyboard.press("Tab")
    page.keyboard.type("Z")
    save(page)
    assert editor.value() == exactly({"columns": [*columns, {"name": "Z"}]})


def test_scripts_can_set_the_json_and_hear_of_changes(page, editor):
    editor.choose("csv")
    page.evaluate("window.heard = []; document.addEventListener('json-change', (e) => heard.push(e.detail.json))")
    editor.element.evaluate("""(editor) => { editor.json = '{"separator": ";"}' }""")
    expect(editor.field("Separator")).to_have_value(";")
    editor.field("Separator").fill("|")
    assert [json.loads(text) for text in page.evaluate("heard")] == [{"separator": ";"}, {"separator": "|"}]
