"""A conditional format that strikes text out raises a question, and no other does."""

import re
from io import BytesIO
from struct import pack
from zipfile import ZipFile

import pytest
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from tests.engine.helpers import convert, rejected, rows, workbook
from tests.engine.test_excel import with_sheet_xml
from tests.engine.test_workbook_cells import read
from tests.engine.workbooks.samples import HERE, sheet
from tests.engine.workbooks.xlsb import xlsb
from transformations.readers.excel.xls_file import XlsFile, workbook_stream

LINES = [["sku", "price", "status"], ["A", "1", ""], ["B", "2", "discontinued"], ["C", "3", "new"]]


def with_rule(place, **font):
    def add(book):
        book["S"].conditional_formatting.add("A1:C9", FormulaRule(['$C1="new"'], font=Font(bold=True)))
        book["S"].conditional_formatting.add(place, FormulaRule(['$C2="discontinued"'], font=Font(**font)))

    return workbook(add, S=LINES)


def asked(result):
    return [question.id for question in result.report.questions], list(rejected(result))


@pytest.mark.parametrize(
    ("place", "concerned"),
    [("A2:C3", [2, 3]), ("B2 B4:B1048576", [2, 4]), ("C:C", [3, 4]), ("$3:$3", [3]), ("A3:XFD1048576", [3, 4])],
)
def test_the_rows_under_such_a_rule_are_asked_about(place, concerned):
    content = with_sheet_xml(with_rule("Z99", strike=True), lambda xml: xml.replace(b"Z99", place.encode()))
    assert asked(convert(content)) == (["strike_rules"], concerned)


@pytest.mark.parametrize(
    ("place", "font"),
    [("A2:C4", {"italic": True}), ("A2:C4", {"strike": False}), ("A1:C1 C2 A5:C9 E2:F4", {"strike": True})],
)
def test_a_rule_that_strikes_out_no_value_is_not(place, font):
    result = convert(with_rule(place, **font))
    assert (rows(result), result.report.questions) == (LINES, [])


def test_a_column_that_is_not_taken_counts_only_if_it_has_the_article_number():
    assert asked(read(with_rule("C2:C4", strike=True), "S", "sku", "price")) == ([], [])
    assert asked(read(with_rule("A3", strike=True), "S", "price")) == (["strike_rules"], [3])


def test_the_answers():
    content = with_rule("A2:C3", strike=True)
    assert rows(read(content, "S", strike_rules="ignore")) == rows(read(content, "S", struck_out="keep")) == LINES
    assert asked(read(content, "S", struck_out="skip")) == (["strike_rules"], [2, 3])


def test_a_rule_that_refers_to_another_sheet_brings_its_own_style():
    extension = b"""<extLst><ext xmlns:x14="urn:x14" xmlns:xm="urn:xm"><x14:conditionalFormattings>
      <x14:conditionalFormatting><x14:cfRule type="expression"><xm:f>COUNTIF(Old!A:A,A3)</xm:f>
      <x14:dxf><font><strike/></font></x14:dxf></x14:cfRule><xm:sqref>A3:C3</xm:sqref></x14:conditionalFormatting>
      </x14:conditionalFormattings></ext></extLst></worksheet>"""
    content = with_sheet_xml(workbook(S=LINES), lambda xml: xml.replace(b"</worksheet>", extension))
    assert asked(convert(content)) == (["strike_rules"], [3])


def test_a_rule_in_an_ods_file():
    """LibreOffice saved `with_rule("A2:C3", strike=True)`, with the sheet named "Jo's 1.2"."""
    assert asked(convert((HERE / "strike_rule.ods").read_bytes())) == (["strike_rules"], [2, 3])


@pytest.mark.parametrize(("style", "expected"), [(b"2", (["strike_rules"], [2, 3])), (b"1", ([], []))])
def test_a_rule_that_an_ods_file_keeps_only_in_the_styles_of_cells(style, expected):
    """The style of A2:C3 is made to apply the style that strikes out, or the bold one."""
    with ZipFile(HERE / "strike_rule.ods") as saved, ZipFile(content := BytesIO(), "w") as older:
        for name in saved.namelist():
            part = saved.read(name).replace(b"calcext:conditional-format", b"calcext:unknown")
            older.writestr(name, re.sub(rb'(style:name="ce2".*?ConditionalStyle_5f_)1', rb"\g<1>" + style, part))
    assert asked(convert(content.getvalue())) == expected


def record(kind, body):
    """From Excel 2007 on, a record repeats its kind in a header of twelve bytes."""
    body = pack("<H10x", kind) + body if kind > 0x800 else body
    return pack("<HH", kind, len(body)) + body


def ranges(kind, number, *place):
    return record(kind, pack("<2H4HH4H", 1, number << 1, *place, 1, *place))


def newer_style(strikes):
    return pack("<I3xB2x68xB19xB29x", 124, 4, 0x80, 0) if strikes else pack("<I2x", 0)


@pytest.mark.parametrize("strikes", [True, False])
@pytest.mark.parametrize("way", ["own ranges", "added rule", "extended rule"])
def test_the_rules_that_newer_programs_save_in_xls_files(way, strikes):
    """The records follow the format's specification, since LibreOffice writes none of them."""
    older = ranges(0x1B0, 7, 5, 6, 1, 2) + ranges(0x1B0, 8, 9, 9, 0, 0)
    rule = record(0x87A, pack("<BB4x", 2, 0) + newer_style(strikes) + b"\xff" * 30)
    added = {
        "own ranges": ranges(0x879, 0, 5, 6, 1, 2) + rule,
        "added rule": older + record(0x87B, pack("<IH", 1, 7)) + rule,
        "extended rule": older + record(0x87B, pack("<IH7xB", 0, 7, 1) + newer_style(strikes)),
    }[way]
    stream = workbook_stream(HERE / "strike_rule.xls")
    end = stream.rindex(b"\x0a\x00\x00\x00")
    file = XlsFile(stream[:end] + added + stream[end:])
    [name] = file.starts
    assert file.scan(name, []).marks.strike_rules - {((1, 0), (2, 2))} == ({((5, 1), (6, 2))} if strikes else set())


def test_a_rule_in_an_xls_file():
    """LibreOffice saved a bold rule for all rows, one that strikes out A2:C3, and a chart, whose records come first."""
    assert asked(convert((HERE / "strike_rule.xls").read_bytes())) == (["strike_rules"], [2, 3])


def test_the_formula_of_a_defined_name_does_not_keep_an_xls_file_from_being_scanned():
    stream = workbook_stream(HERE / "strike_rule.xls")
    name = record(0x18, pack("<HBBH9x", 0, 0, 1, 9) + b"x" + b"\x2d" + bytes(8))  # a relative range
    at = 4 + stream[2]
    assert len(XlsFile(stream[:at] + name + stream[at:]).starts) == 1


def test_a_rule_in_an_xlsb_file():
    rules = [((0, 8, 0, 2), False), ((1, 2, 0, 2), True)]
    assert asked(convert(xlsb({"S": sheet(*LINES)}, rules))) == (["strike_rules"], [2, 3])
    assert asked(convert(xlsb({"S": sheet(*LINES)}, rules[:1]))) == ([], [])
