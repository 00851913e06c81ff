"""A conditional format that strikes text out raises a question, and no other does."""

import pytest
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import Font

from tests.engine.helpers import convert, rejected, rows, workbook
from tests.engine.test_excel import with_sheet_xml
from tests.engine.test_workbook_cells import read
from tests.engine.workbooks.samples import HERE, sheet
from tests.engine.workbooks.xlsb import xlsb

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


def test_a_rule_in_an_xls_file():
    """LibreOffice saved a bold rule for all rows, one that strikes out A2:C3, and a chart, whose records come first."""
    assert asked(convert((HERE / "strike_rule.xls").read_bytes())) == (["strike_rules"], [2, 3])


def test_a_rule_in_an_xlsb_file():
    rules = [((0, 8, 0, 2), False), ((1, 2, 0, 2), True)]
    assert asked(convert(xlsb({"S": sheet(*LINES)}, rules))) == (["strike_rules"], [2, 3])
    assert asked(convert(xlsb({"S": sheet(*LINES)}, rules[:1]))) == ([], [])
