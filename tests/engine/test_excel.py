"""Workbooks: their cells, headers and damage."""

import io
import random
import re
import zipfile
from contextlib import suppress
from datetime import date, datetime, time, timedelta

import pytest
import xlsxwriter
from openpyxl.cell.rich_text import CellRichText, TextBlock
from openpyxl.cell.text import InlineFont
from openpyxl.utils.datetime import MAC_EPOCH

from tests.engine.helpers import convert, notices, refusal, row_numbers, rows, workbook
from tests.engine.workbooks.samples import Cell
from tests.engine.workbooks.xlsb import xlsb
from transformations import Limits, Refusal
from transformations.readers.excel import grid, xlsx_chunks


def sheet(cells, merged=(), formats=None):
    def edit(book):
        for address, value in cells.items():
            book["S"][address] = value
        for span in merged:
            book["S"].merge_cells(span)
        for address, code in (formats or {}).items():
            book["S"][address].number_format = code

    return workbook(edit, S=[])


def options(**given):
    return {"sheets": [{"name": "S", "columns": [None], **given}]}


def archive(members):
    with zipfile.ZipFile(target := io.BytesIO(), "w") as packed:
        for name, content in members.items():
            packed.writestr(name, content)
    return target.getvalue()


def with_sheet_xml(content, change, part="sheet1"):
    with zipfile.ZipFile(io.BytesIO(content)) as packed:
        return archive({n: change(packed.read(n)) if part in n else packed.read(n) for n in packed.namelist()})


SPELLINGS = {
    4006381333931: "4006381333931",
    0.1 + 0.2: "0.3",
    123456789.12: "123456789.12",
    1e-7: "0.0000001",
    12.0: "12",
    " 007": " 007",
    True: "TRUE",
    date(2024, 3, 15): "2024-03-15",
    datetime(2024, 3, 15, 8, 30): "2024-03-15T08:30:00",
    time(8, 30): "08:30:00",
    timedelta(hours=255, minutes=10, seconds=10): "255:10:10",
}


@pytest.mark.parametrize("edit", [None, lambda book: setattr(book, "epoch", MAC_EPOCH)])
def test_cells_as_text(edit):
    content = workbook(edit, S=[["a"], *([value] for value in SPELLINGS)])
    assert rows(convert(content, name="wrong.csv"))[1:] == [[text] for text in SPELLINGS.values()]


@pytest.mark.parametrize("addressed", [True, False])
def test_zeros_and_odd_cells_across_chunks(monkeypatch, addressed):
    monkeypatch.setattr(xlsx_chunks, "CHUNK_BYTES", 50)
    monkeypatch.setattr(grid, "BATCH_CELLS", 1)
    values = [1067, -5, 1.5, "12", "#N/A", "=1+1", 2.0**60]
    cells = {"A1": "n", "B1": "zip"} | {f"A{n}": n for n in range(2, 9)} | {f"B{n}": v for n, v in enumerate(values, 2)}
    content = sheet(cells, formats={f"B{n}": "00000" for n in range(2, 6)})
    if not addressed:
        content = with_sheet_xml(content, lambda xml: re.sub(rb' r="\w+"', b"", xml))
    result = convert(content)
    assert [row[1] for row in rows(result)[1:7]] == ["01067", "-00005", "1.5", "12", "", ""]
    assert {code: notice.places for code, notice in notices(result).items()} == {
        "error_cells": ["B6: #N/A"],
        "unsaved_formulas": ["B7"],
        "huge_numbers": ["B8"],
    }


def test_not_a_number_is_an_error_cell():
    result = convert(
        with_sheet_xml(workbook(S=[["a", "b"], [1.5, "x"], [2, "y"]]), lambda x: x.replace(b"1.5", b"NaN"))
    )
    assert (rows(result)[1:], notices(result)["error_cells"].places) == ([["", "x"], ["2", "y"]], ["A2: #NUM!"])


def test_a_table_that_starts_at_c5():
    result = convert(sheet({"A1": "Prices", "C5": "a", "D5": "b", "C6": 1, "D6": 2, "C8": 3, "F8": 4}))
    assert rows(result) == [["a", "b", "Column F"], ["1", "2", ""], ["3", "", "4"]]
    assert row_numbers(result) == [6, 8]


def test_a_dated_line_above_a_narrow_table():
    result = convert(workbook(S=[["Valid from", date(2027, 1, 1)], [], ["a", "b", "c"], [1, 2, 3]]))
    assert (rows(result), list(notices(result))) == ([["a", "b", "c"], ["1", "2", "3"]], ["title_rows"])


def test_merged_rows_share_their_value():
    content = sheet({"A1": "a", "B1": "b", "A2": "x", "B2": 1, "B3": 2, "B4": 3}, ["A2:A3"])
    assert rows(convert(content))[1:] == [["x", "1"], ["x", "2"], ["", "3"]]


@pytest.mark.parametrize("title", [{}, {"A1": "Prices"}, {"C1": "Prices"}, {"C2": "Prices"}])
@pytest.mark.parametrize("key", ["C3", "C4"])
def test_stacked_headers(title, key):
    cells = {**title, key: "sku", "D3": "Price", "D4": "net", "E4": "gross", "C5": 1, "D5": 2, "E5": 3}
    result = convert(sheet(cells, ["D3:E3"]), options(header_rows=2))
    assert rows(result) == [["sku", "Price net", "Price gross"], ["1", "2", "3"]]


def test_a_stacked_header_with_one_upper_cell():
    content = sheet({"A1": "Price", "A2": "net", "B2": "gross", "A3": 1, "B3": 2}, ["A1:B1"])
    assert rows(convert(content, options(header_rows=2))) == [["Price net", "Price gross"], ["1", "2"]]


def test_transpose():
    content = workbook(S=[["Title"], ["a", 1, 2], ["b", 3, 4]])
    assert rows(convert(content, options(transpose=True, skip_rows=1))) == [["a", "b"], ["1", "3"], ["2", "4"]]


def test_rich_text():
    content = sheet({"A1": "a", "A2": CellRichText("1<2 ", TextBlock(InlineFont(b=True), "new")), "A3": "1<2"})
    assert rows(convert(content))[1:] == [["1<2 new"], ["1<2"]]
    assert rows(convert(content, options(read_rich_text_formatting=True)))[1:] == [["1&lt;2 <b>new</b>"], ["1<2"]]


def test_rich_text_in_shared_strings():
    with xlsxwriter.Workbook(content := io.BytesIO()) as book:
        page, both = book.add_worksheet("S"), book.add_format({"italic": True, "underline": True})
        page.write_row(0, 0, ["a", "b"])
        for row in (1, 3):
            page.write_row(row, 0, ["plain & simple"])
            page.write_rich_string(row, 1, both, "dry", " & cold")
    marked = ["plain & simple", "<i><u>dry</u></i> &amp; cold"]
    assert rows(convert(content.getvalue(), options(read_rich_text_formatting=True)))[1:] == [marked, marked]


def test_default_reader_takes_the_first_visible_sheet_with_values():
    sheets = {"Hidden": [["x"]], "Empty": [], "Space": [[" "]], "Sums": [["=1"]], "S": [["a"], [1]], "More": [["y"]]}
    result = convert(workbook(lambda book: setattr(book["Hidden"], "sheet_state", "hidden"), **sheets))
    assert rows(result) == [["a"], ["1"]]
    assert notices(result)["sheets_not_read"].places == ['"Hidden"', '"Sums"', '"More"']


@pytest.mark.parametrize(
    "cover", [[["Price list 2027"], ["All prices are net"]], [[None, "Volta"], [], ["Valid from:", date(2027, 1, 1)]]]
)
def test_a_title_page_is_not_taken_for_the_table_that_follows_it(cover):
    prices = [["sku", "price"], ["A1", 2]]
    book = workbook(Cover=cover, Terms=[["Delivery is free"]], Prices=prices)
    assert 'The first sheet, "Cover", has only a few lines, and "Prices" has a table' in refusal(book)
    assert rows(convert(book, {"sheets": [{"name": "Prices", "columns": [None]}]})) == [["sku", "price"], ["A1", "2"]]
    assert rows(convert(workbook(Prices=prices, Cover=cover))) == [["sku", "price"], ["A1", "2"]]


@pytest.mark.parametrize(
    "cover",
    [
        [["Supplier", "Volta"], ["Valid from", date(2027, 1, 1)], ["Currency", "EUR"]],
        [["Price list"], ["Tel:", "0123", "Fax:", "0124"]],
        [["Volta", None, None, "Price list"], ["Harbour Street 1"], ["Sales", "0123", "sales@volta.example"]],
        [[f"Clause {number} of our terms"] for number in range(23)],
    ],
)
@pytest.mark.parametrize("width", [1, 3])
def test_a_few_narrow_lines_are_not_taken_for_the_list_if_a_much_larger_sheet_follows(cover, width):
    prices = [["sku", "name", "price"][:width], *([f"A{number}", "Bolt", 2][:width] for number in range(50))]
    assert "has only a few lines" in refusal(workbook(Volta=cover, Prices=prices))


WIDE_COVERS = [
    [["Supplier", "Volta", "Phone", "0123"], ["Valid from", date(2027, 1, 1), "Currency", "EUR"]],
    [["Version", "Date", "Change"], [1, date(2027, 1, 1), "New prices"], [2, date(2027, 2, 1), "Two new bolts"]],
    [["Column", "Meaning", "Example"], ["sku", "Our number", "A1"], ["price", "Net, in euros", 2]],
]


def price_list(length):
    return [["sku", "name", "unit", "price"], *([f"A{number}", "Bolt", "box", 2] for number in range(length))]


@pytest.mark.parametrize("cover", WIDE_COVERS)
@pytest.mark.parametrize(("name", "length"), [("Volta", 50), ("Deckblatt", 1), ("READ ME!", 1)])
def test_a_wide_title_page_shows_by_its_name_or_by_a_much_larger_table(cover, name, length):
    assert "has only a few lines" in refusal(workbook(**{name: cover}, Prices=price_list(length)))


def test_an_answer_about_headers_does_not_make_a_title_page_the_table():
    book = workbook(Volta=[["Price list"], ["All prices are net"]], Prices=price_list(2))
    assert "has only a few lines" in refusal(book, answers=[{"option": "has_header", "value": True}])


def test_a_short_list_is_read_beside_a_large_sheet_that_shares_a_column():
    stock = [["SKU", "store", "shelf", "count"], *([f"A{number}", "North", "B", 2] for number in range(50))]
    assert len(rows(convert(workbook(Prices=price_list(2), Stock=stock)))) == 3


@pytest.mark.parametrize(("width", "others"), [(3, 100), (2, 4)])
def test_a_short_table_is_read_unless_it_is_both_narrow_and_much_smaller(width, others):
    prices = [line[:width] for line in (["sku", "name", "unit"], ["A1", "Bolt", "box"], ["A2", "Nut", "box"])]
    groups = [["group", "title"], *([f"G{number}", "Tools"] for number in range(others))]
    assert rows(convert(workbook(Prices=prices, Groups=groups))) == prices


def test_a_long_single_column_is_no_title_page():
    codes = [["sku"], *([f"A{number}"] for number in range(20))]
    assert rows(convert(workbook(Codes=codes, Other=[["a", "b"], [1, 2]]))) == codes


def ods_cell(text, extra=""):
    return f'<table:table-cell office:value-type="string" {extra}><text:p>{text}</text:p></table:table-cell>'


def ods(*lines):
    """Each line is a row's cells, or a number of empty rows."""
    spaces = " ".join(f'xmlns:{n}="urn:oasis:names:tc:opendocument:xmlns:{n}:1.0"' for n in ("office", "table", "text"))
    body = "".join(
        f"<table:table-row>{line}</table:table-row>"
        if isinstance(line, str)
        else f'<table:table-row table:number-rows-repeated="{line}"><table:table-cell/></table:table-row>'
        for line in lines
    )
    members = {
        "mimetype": "application/vnd.oasis.opendocument.spreadsheet",
        "META-INF/manifest.xml": "<manifest/>",
        "content.xml": f'<office:document-content {spaces}><table:table table:name="S">{body}</table:table>'
        "</office:document-content>",
    }
    return archive(members)


def test_ods_with_merged_and_repeated_cells():
    content = ods(
        ods_cell("a") + ods_cell("b"),
        ods_cell("x", 'table:number-rows-spanned="2"') + ods_cell("007"),
        "<table:covered-table-cell/>" + ods_cell("y"),
        ods_cell("z", 'table:number-columns-repeated="2"'),
        1_000_000,
    )
    assert rows(convert(content)) == [["a", "b"], ["x", "007"], ["x", "y"], ["z", "z"]]


def test_a_stray_cell_in_ods():
    far = '<table:table-cell table:number-columns-repeated="94"/>' + ods_cell("x")
    assert "Cell CQ1000002 " in refusal(ods(ods_cell("a"), 1_000_000, far))


def test_a_stray_cell_in_xlsb():
    far = [Cell("a")], *[[]] * 199_998, [*[None] * 94, Cell(1)]
    assert "Cell CQ200000 " in refusal(xlsb({"S": far}))


def test_stray_cells():
    assert "CQ1048576" in refusal(sheet({"A1": "a", "A2": 1, "CQ1048576": "x"}))
    assert rows(convert(sheet({"A1": "a", "A2": 1, "ZZ2": "x"}))) == [["a", "Column ZZ"], ["1", "x"]]


def test_refusals():
    content = workbook(S=[["a", "b"], [1, 2]])
    assert "cut off" in refusal(content[:-100])
    assert "cut off" in refusal(with_sheet_xml(content, lambda xml: xml[: xml.index(b'<row r="2"')]))
    assert "damaged" in refusal(with_sheet_xml(content, lambda xml: xml.replace(b"Id=", b'x="\1" Id='), ".xml.rels"))
    assert "empty" in refusal(workbook(S=[]))
    assert "no saved result" in refusal(workbook(S=[["=1"]]))
    assert "not a workbook" in refusal(archive({"[Content_Types].xml": "<a/>", "word/document.xml": "<a/>"}))
    assert "unpacks to" in refusal(content, limits=Limits(unpacked_bytes=100))
    assert "limit is 1 cells" in refusal(content, limits=Limits(cells=1))


def test_damage_gives_a_result_or_a_refusal():
    content, chance = sheet({"A1": "a", "B1": "b", "A2": 1, "B2": "x", "B3": "=1"}, ["A2:A3"]), random.Random(1)

    def damaged(data):
        at = chance.randrange(len(data))
        return data[:at] + bytes([chance.choice(b'09A"</ \xff')]) + data[at + 1 :]

    for _ in range(60):
        for broken in (damaged(content), with_sheet_xml(content, damaged, chance.choice(["sheet1", "workbook"]))):
            with suppress(Refusal):
                assert rows(convert(broken, options(read_rich_text_formatting=True)))[0]
