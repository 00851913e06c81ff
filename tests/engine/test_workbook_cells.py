"""The same cells give the same values, notices and questions in every kind of workbook."""

import io
import random
import re
from contextlib import suppress

import pytest
import xlwt

from tests.engine.helpers import convert, notices, refusal, rejected, rows, workbook
from tests.engine.test_excel import ods, ods_cell, with_sheet_xml
from tests.engine.workbooks.samples import EUROS, FORMATTED, HERE, POUNDS, SHEETS, Cell, sheet, strict, xlsx
from tests.engine.workbooks.xlsb import xlsb
from transformations import Refusal
from transformations.readers.excel import xlsx_chunks

KINDS = {
    "xlsx": lambda: xlsx(SHEETS),
    "xlsx without addresses": lambda: with_sheet_xml(
        xlsx(SHEETS), lambda xml: re.sub(rb' r="\w+"', b"", xml), "worksheets/sheet"
    ),
    "strict": lambda: strict(xlsx(SHEETS)),
    "xlsb": lambda: xlsb(SHEETS),
    "xls": (HERE / "cells.xls").read_bytes,
    "ods": (HERE / "cells.ods").read_bytes,
}
NUMBERS = [{"type": "normalization", "fields": [{"name": "price", "type": "number"}]}]
CURRENCY = {"name": "currency", "value_from": "price", "take": "currency"}


@pytest.fixture(scope="module", params=KINDS)
def book(request):
    return KINDS[request.param]()


def read(content, name, *columns, steps=(), options=None, **answers):
    entries = [{"name": each} if isinstance(each, str) else each for each in columns or [None]]
    return convert(content, {"sheets": [{"name": name, "columns": entries, **(options or {})}], **answers}, steps=steps)


def test_number_formats(book):
    result = read(book, "Formats")
    dates = {"-5": "1899-12-25"} if b"opendocument" in book[:100] else {}  # ods stores the date, not a number
    # LibreOffice drops the formats with unquoted letters, which leaves its files with one unit in the column.
    mixed = {"12.5": "12.5 kg", "12": "12 mm", "1234.5": "1234.5 EUR"} if b"xl/workbook" in book else {}
    assert [value for _, value in rows(result)[1:]] == [(dates | mixed).get(shown, shown) for *_, shown in FORMATTED]
    assert not result.report.questions


def test_struck_out_is_asked_with_the_values_under_each_answer(book):
    result = read(book, "Struck")
    (question,) = result.report.questions
    assert (question.option, list(rejected(result))) == ("struck_out", [2, 3, 4, 5])
    assert {answer.value: answer.shows[:2] for answer in question.answers} == {
        "skip": ["1 | A | 12 | x", "(no row)"],
        "keep": ["1 | A | 10 12 | x", "2 | B | 2 | x"],
    }


def test_struck_out_answers(book):
    skipped, kept = (read(book, "Struck", struck_out=answer) for answer in ("skip", "keep"))
    assert rows(skipped)[1:] == [["1", "A", "12", "x"], ["4", "D", "4", ""], ["5", "E", "5", "new & dry"]]
    assert skipped.report.rows.filtered == 2
    assert [row[2] for row in rows(kept)[1:]] == ["10 12", "2", "3", "4", "5"]
    assert not skipped.report.questions + kept.report.questions


def test_struck_text_in_a_column_that_is_not_taken_costs_no_row(book):
    assert rows(read(book, "Struck", "sku"))[1:] == [["A"], ["D"], ["E"]]


def test_rich_text(book):
    result = read(book, "Struck", options={"read_rich_text_formatting": True}, struck_out="skip")
    assert [row[2:] for row in rows(result)[1:]] == [["12", "x"], ["4", ""], ["5", "<b>new</b> &amp; dry"]]


def test_hidden_rows_and_columns_are_kept_and_named(book):
    result = read(book, "Hidden")
    assert rows(result) == [["sku", "cost"], ["A", "1"], ["B", "2"]]
    assert notices(result)["hidden_rows"].places == ['sheet "Hidden", row 3']
    assert '"cost"' in notices(result)["hidden_columns"].message


def test_links(book):
    plain, taken = read(book, "Links"), read(book, "Links", {"name": "sheet", "take": "link"})
    assert ([row[1] for row in rows(plain)[1:3]], notices(plain)["links"].count) == (["PDF", "PDF"], 2)
    assert rows(taken)[1:] == [
        ["https://example.com/a.pdf"],
        ["https://example.com/B"],
        ["https://example.com/c"],
        [""],
    ]
    assert "links" not in notices(taken)


def test_several_currencies_do_not_pass_as_numbers(book):
    assert rows(read(book, "Mixed", "price"))[1:] == [["1.299 EUR"], ["10 GBP"], ["2.50 $"], ["4"]]
    assert list(rejected(read(book, "Mixed", steps=NUMBERS))) == [2, 3, 4]


def test_the_currency_as_a_column(book):
    result = read(book, "Mixed", "price", CURRENCY, steps=NUMBERS)
    assert rows(result)[1:] == [["1.299", "EUR"], ["10", "GBP"], ["2.5", "USD"], ["4", ""]]


def test_appended_sheets_with_a_currency_each(book):
    both = {"sheets": [{"name": name, "columns": [None]} for name in ("Germany", "Britain")]}
    assert rows(convert(book, both))[1:] == [["A", "1.5", "EUR"], ["B", "2.5", "GBP"]]
    assert convert(book, both | {"similar_sheets": "skip"}, steps=NUMBERS).report.rows.rejected == 2
    assert rows(read(book, "Britain"))[1:] == [["B", "2.5"]]


def test_numbers_that_may_have_lost_digits(book):
    result = read(book, "Long")
    assert ([each.option for each in result.report.questions], list(rejected(result))) == (["long_numbers"], [2])
    assert rows(read(book, "Long", long_numbers="keep"))[1] == ["A", "1234567890123450"]
    assert rows(read(book, "Long", long_numbers="empty"))[1:] == [["A", ""], ["B", "123456789012345"]]
    assert rows(read(book, "Long", "sku"))[1:] == [["A"], ["B"]]


@pytest.mark.parametrize("kind", ["xlsx", "xlsb", "xls", "ods"])
def test_damage_gives_a_result_or_a_refusal(kind):
    content, chance = KINDS[kind](), random.Random(1)

    def damaged(data):
        at = chance.randrange(len(data) or 1)
        return data[:at] + bytes([chance.choice(b'\0\x01\x10"9<\xff')]) + data[at + 1 :]

    for _ in range(25):
        parts = ["content", "styles"] if kind == "ods" else ["worksheets/sheet", "styles", "Strings"]
        broken = damaged(content) if kind == "xls" else with_sheet_xml(content, damaged, chance.choice(parts))
        with suppress(Refusal):
            assert rows(read(broken, chance.choice(list(SHEETS)), struck_out="skip"))[0]


@pytest.mark.parametrize("write", [xlsx, xlsb])
def test_one_currency_in_the_styles(write):
    content = write({"S": sheet(["price"], [Cell(1.5, EUROS)]), "T": sheet(["price"], [Cell(1.5, EUROS)], ["2 USD"])})
    assert rows(read(content, "S"))[1:] == [["1.5"]]
    assert rows(read(content, "S", "price", CURRENCY))[1:] == [["1.5", "EUR"]]
    assert rows(read(content, "T", "price"))[1:] == [["1.5 EUR"], ["2 USD"]]


@pytest.mark.parametrize("write", [xlsx, xlsb])
@pytest.mark.parametrize(
    ("cell", "code"),
    [
        (Cell("x", hides="row"), "hidden_rows"),
        (Cell("x", hides="column"), "hidden_columns"),
        (Cell("x", link="https://example.com/"), "links"),
        (Cell("x", joined_link="https://example.com/"), "links"),
    ],
)
def test_one_mark_in_an_otherwise_ordinary_workbook(write, cell, code):
    assert list(notices(convert(write({"S": sheet(["sku", "note"], ["A", cell])})))) == [code]


@pytest.mark.parametrize("code", ["hidden_rows", "hidden_columns", "links"])
def test_one_mark_in_an_otherwise_ordinary_xls(code):
    page = (book := xlwt.Workbook()).add_sheet("S")
    for row, column, text in ((0, 0, "sku"), (0, 1, "note"), (1, 0, "A")):
        page.write(row, column, text)
    page.write(1, 1, xlwt.Formula('HYPERLINK("https://example.com/";"x")') if code == "links" else "x")
    page.row(1).hidden, page.col(1).hidden = code == "hidden_rows", code == "hidden_columns"
    book.save(content := io.BytesIO())
    assert list(notices(convert(content.getvalue()))) == [code]


def test_a_currency_format_that_the_file_does_not_spell_out():
    def edit(book):
        book["S"]["A2"].number_format, book["S"]["A3"].number_format = '"$"#,##0.00_);("$"#,##0.00)', EUROS

    assert rows(convert(workbook(edit, S=[["price"], [1], [2]])))[1:] == [["1", "USD"], ["2", "EUR"]]


def test_parts_of_csv_cells():
    content = "price;page\n10,50 €;https://example.com/a\n-$3;see above\n4;none\non request;none\n"
    result = convert(content, {"columns": [{"name": "price"}, CURRENCY, {"name": "page", "take": "link"}]})
    assert rows(result)[1:] == [
        ["10,50", "EUR", "https://example.com/a"],
        ["-3", "USD", ""],
        ["4", "", ""],
        ["on request", "", ""],
    ]


def test_shared_and_computed_link_formulas(monkeypatch):
    monkeypatch.setattr(xlsx_chunks, "CHUNK_BYTES", 50)
    first = '=HYPERLINK(CONCATENATE("https://example.com/",$A$1,"/",A2)&".pdf","PDF")'
    content = workbook(S=[["sku", "page"], ["A", first], ["B", "=0"], ["C", '=HYPERLINK(LOWER(A4),"PDF")']])
    shared = b'<f t="shared" ref="B2:B3" si="0">'
    content = with_sheet_xml(
        content, lambda x: x.replace(b"<f>", shared, 1).replace(b"<f>0</f>", b'<f t="shared" si="0"/>')
    )
    result = read(content, "S", {"name": "page", "take": "link"})
    assert rows(result)[1:] == [["https://example.com/sku/A.pdf"], ["https://example.com/sku/B.pdf"]]
    assert "works out" in rejected(result)[4]


def test_marks_in_a_transposed_sheet():
    lines = (
        ["Title"],
        ["sku", "A", Cell("B", struck=True), Cell("C", hides="column")],
        ["price", Cell(1, EUROS), 2, "3 $"],
    )
    result = read(xlsx({"S": sheet(*lines)}), "S", options={"transpose": True, "skip_rows": 1}, struck_out="skip")
    assert (rows(result)[1:], notices(result)["hidden_rows"].count) == ([["A", "1", "EUR"], ["C", "3", "USD"]], 1)


def test_marks_move_with_the_cells_of_an_appended_table():
    upper = ["sku", "pack", "price"], ["A", 10, Cell(2, EUROS)], ["B", 5, Cell(3, EUROS)]
    lower = ["sku", "price", "pack"], ["C", Cell(4, POUNDS), 4], ["D", Cell(7, POUNDS), Cell(1, struck=True)]
    result = read(xlsx({"S": sheet(*upper, [], *lower)}), "S", second_table="append", struck_out="skip")
    assert rows(result)[2:] == [["B", "5", "3", "EUR"], ["C", "4", "4", "GBP"], ["D", "", "7", "GBP"]]


def test_a_total_may_count_a_struck_row():
    lines = ["sku", "name", "price"], ["A", "Bolt", 1], [Cell("B", struck=True), "Nut", 2], ["C", "Rope", 4]
    result = read(xlsx({"S": sheet(*lines, ["Total", "", 7])}), "S", struck_out="skip")
    assert ([row[0] for row in rows(result)[1:]], result.report.questions) == (["A", "C"], [])


@pytest.mark.parametrize("attributes", [b'ref="A2:A3"', b"\n ref = 'a2:a3' ", b'ref="B9"/><mergeCell ref="$A$2:$A$3"'])
def test_a_struck_merged_cell_strikes_all_its_rows(attributes):
    content = xlsx({"S": sheet(["sku", "size"], [Cell("A", struck=True), 1], ["", 2], ["B", 3])})
    merge = b"</sheetData><mergeCells><mergeCell %b/></mergeCells>" % attributes
    content = with_sheet_xml(content, lambda xml: xml.replace(b"</sheetData>", merge))
    assert rows(read(content, "S", struck_out="skip"))[1:] == [["B", "3"]]


def test_unsaved_formulas_in_a_named_column():
    content = workbook(S=[["sku", "price"], ["A", "=1+1"], ["B", 3]])
    result = read(content, "S", "sku", "price")
    assert ([each.option for each in result.report.questions], list(rejected(result))) == (["unsaved_formulas"], [2])
    assert rows(read(content, "S", "sku", "price", unsaved_formulas="empty"))[1:] == [["A", ""], ["B", "3"]]
    assert rows(read(content, "S", "sku"))[1:] == [["A"], ["B"]]


def mapping(*names):
    return [{"type": "mapping", "fields": [{"name": name} for name in names]}]


def test_the_steps_say_which_columns_matter():
    content = workbook(S=[["sku", "price", "serial"], ["A", "=1+1", 1], ["B", 3, 2.0**60]])
    assert list(rejected(convert(content, steps=mapping("sku")))) == []
    assert list(rejected(convert(content, steps=mapping("sku", "price")))) == [2]
    assert list(rejected(convert(content, steps=mapping("sku", "serial")))) == [3]


def test_a_step_can_take_the_column_of_currencies():
    result = read(xlsx(SHEETS), "Mixed", steps=[*mapping("price", "price (currency)"), *NUMBERS])
    assert rows(result)[1:3] == [["1.299", "EUR"], ["10", "GBP"]]


def test_inline_strings_stored_as_values():
    content = workbook(S=[["a", "b"], [1, 777], [777, 777]])
    content = with_sheet_xml(content, lambda xml: xml.replace(b't="n"><v>777', b't="inlineStr"><v>x &amp; y'))
    assert rows(convert(content))[1:] == [["1", "x & y"], ["x & y", "x & y"]]


def test_ods_without_names_and_types():
    bare = "<table:table-cell><text:p>007</text:p></table:table-cell>"
    number = '<table:table-cell office:value="1.5"><text:p>1,50</text:p></table:table-cell>'
    content = ods(ods_cell("a") + ods_cell("b"), bare + number, bare + '<table:table-cell table:formula="of:=1"/>')
    result = convert(with_sheet_xml(content, lambda xml: xml.replace(b' table:name="S"', b""), "content"))
    assert rows(result) == [["a", "b"], ["007", "1.5"], ["007", ""]]
    assert notices(result)["unsaved_formulas"].places == ["B3"]


def test_an_ods_cell_repeated_past_the_limit():
    many = ods_cell("x", 'table:number-columns-repeated="1000000000" table:visibility="collapse"')
    assert "limit" in refusal(ods(many))
