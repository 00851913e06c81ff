"""A filled-in template gives the values that were typed, whatever the supplier's own formats and steps."""

import pytest
from lxml import html

from imports.files.models import InputFormat
from imports.suppliers.freshness import out_of_date
from imports.suppliers.recomputing import recompute
from tests.admin.suppliers import live
from tests.links.supplying import FIELDS, GERMAN, saved, texts_in, work
from tests.worker import run_here

NET = {"type": "compute", "fields": [{"name": "net", "expression": "price * 0.5"}]}
NET_CHECKED = {"type": "normalization", "fields": [{"name": "net", "type": "number"}]}
ROW = {"sku": "007", "title": "Pipe", "price": 1.299, "unit": "MTR"}


def mapping(*more, **changed):
    fields = [field | changed.get(field["name"], {}) for field in GERMAN["fields"]]
    return {"type": "mapping", "fields": [*fields, *more]}


def computing(name, expression, **more):
    return {"type": "compute", "fields": [{"name": name, "expression": expression}], **more}


def headings(guest):
    return [cell.value for cell in guest.workbook().active[1]]


def article(supplier, sku="007"):
    supplier.refresh_from_db()
    return {name: live(supplier, name)[sku] for name in supplier.live.columns()} | {"price": float(live(supplier)[sku])}


def add_format(guest, name, *columns, **params):
    params["columns"] = [{"name": column} for column in columns]
    own = InputFormat.objects.create(
        organization=guest.supplier.organization, name=name, file_type="csv", params=params
    )
    guest.supplier.set_formats([*guest.supplier.formats, own])


OWN_STEPS = {
    "none": [],
    "renamed": [GERMAN],
    "cents": [mapping(price={"transformations": [{"name": "multiply", "factor": 0.01}]})],
    "joined": [mapping({"name": "unit", "from": ""}, title={"from": "{Marke} {Text}"})],
    "per hundred": [
        mapping({"name": "price is for", "from": "PE"}),
        computing("price", "`price` / `price is for`", drop=["price is for"]),
    ],
}


@pytest.mark.parametrize("own", OWN_STEPS)
def test_it_just_works_and_survives_recomputing(make_guest, make_user, own):
    guest = make_guest(OWN_STEPS[own], [FIELDS, NET, NET_CHECKED])
    add_format(guest, "Own", "Nr", "Text", "Preis", decimal_separator=",")
    assert headings(guest) == ["sku", "title", "price", "unit"]
    job = guest.fill_in(ROW, {"sku": "8", "price": 2})
    assert (job.status, job.error, job.rows_output) == ("done", "", 2)
    before = article(guest.supplier)
    assert before | {"net": float(before["net"])} == ROW | {"net": 0.6495}
    assert out_of_date([guest.supplier]) == {}
    assert run_here(recompute(guest.supplier, make_user("manager"))).status == "done"
    assert article(guest.supplier) == before


def test_it_has_drop_downs_and_notes_and_keeps_codes_as_text(guest):
    book = guest.workbook()
    (drop_down,) = book.active.data_validations.dataValidation
    assert (str(drop_down.sqref), drop_down.formula1) == ("D2:D1048576", "Choices!$A$1:$A$3")
    assert [(cell.value, cell.data_type) for cell in book["Choices"]["A"]] == [
        ("PCE", "s"),
        ("MTR", "s"),
        ("=a, b", "s"),
    ]
    assert (
        book.active["C1"].comment.text == "Required. Enter a number, without a unit or currency. It must be at least 1."
    )
    assert book.active.column_dimensions["A"].number_format == "@"


@pytest.mark.parametrize(
    "own",
    [
        [mapping(price={"transformations": [{"name": "multiply", "factor": 0.8}]})],
        [GERMAN, computing("price", "price * 0.8")],
        [mapping(price={"name": "gross"}), computing("price", "gross * 0.8", drop=["gross"])],
    ],
)
def test_a_suppliers_discount_is_neither_skipped_nor_shown(make_guest, own):
    guest = make_guest(own)
    assert headings(guest) == ["sku", "title", "Preis", "unit"]
    assert "0.8" not in texts_in(guest.workbook())
    guest.fill_in({"sku": "007", "Preis": 10})
    assert article(guest.supplier)["price"] == 8


def test_it_goes_together_with_the_suppliers_stock_file(make_guest):
    stock = {"name": "stock", "from": "", "exceptions": [{"format": "Stock", "from": "Menge"}]}
    guest = make_guest([mapping(stock, price={"transformations": [{"name": "multiply", "factor": 0.01}]})])
    add_format(guest, "Own", "Nr", "Text", "Preis")
    add_format(guest, "Stock", "Nr", "Menge", is_update=True)
    guest.fill_in(ROW)
    assert guest.deliver("Nr;Menge\n007;5\n").error == ""
    assert article(guest.supplier) == ROW | {"stock": "5"}
    guest.fill_in(ROW | {"price": 3})
    assert article(guest.supplier) == ROW | {"stock": "5", "price": 3}


@pytest.mark.parametrize(("own", "header"), [([], "sku;title;price;unit"), ([GERMAN], "Nr;Text;Preis;ME")])
def test_in_an_update_an_empty_column_stays_as_it_is(make_guest, own, header):
    guest = make_guest(own, mode="upsert")
    guest.deliver(f"{header}\n007;Pipe;1;MTR\n")
    assert guest.fill_in({"sku": "007", "price": 4, "unit": "MTR"}).error == ""
    assert article(guest.supplier) == ROW | {"price": 4}


def test_a_renamed_sheet_and_a_rejected_row(guest):
    book = guest.workbook()
    book.active.title = "Bob's <list>"
    book.defined_names["SDM_template"].attr_text = "'Bob''s <list>'!$A$1"
    for row in (["A", "a", 1], ["B", "b", 2, "Stück"]):
        book.active.append(row)
    book.move_sheet("Notes", -1)
    job = guest.deliver(saved(book), "mine.xlsx")
    assert guest.reasons(job) == ['Column "unit": enter one of "PCE", "MTR", "=a, b".']
    guest.correct(job, {"Stück": "PCE"})
    assert live(guest.supplier, "unit") == {"A": "", "B": "PCE"}


def test_an_answer_about_it_is_kept_apart_from_those_about_the_suppliers_files(guest, client_as):
    job, client = guest.fill_in({"sku": "A", "price": "1.299"}, {"sku": "B", "price": 2}), client_as("manager")
    form = html.fromstring(client.get(job.get_absolute_url()).content).get_element_by_id("questions")
    client.post(form.action, dict(form.form_values()) | {"answer-0": "1"})
    work()
    assert live(guest.supplier)["A"] == "1.299"
    assert not guest.fill_in({"sku": "A", "price": "1.399"}, {"sku": "B", "price": 2}).has_questions
    assert guest.deliver("Nr;Text;Preis\nA;a;1.499\nB;b;2\n").has_questions


def test_a_required_column_that_was_deleted_is_named(guest):
    book = guest.workbook()
    book.active.delete_cols(3)
    book.active.append(["A", "a", "PCE"])
    assert 'lacks the column "price"' in guest.reads(guest.deliver(saved(book), "template.xlsx"))
