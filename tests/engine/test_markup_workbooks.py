"""Web pages and Excel 2003 XML that are named .xls."""

import html
import random

import pytest

from tests.engine.helpers import convert, notices, refusal, rows
from transformations import Refusal

TABLE = [["sku", "name"], ["001", "Bolt"], ["002", "Nut"]]
ROWS = "<tr><th>sku<th>name<tr><td>001<td>Bolt<tr><td>002<td>Nut"
SPACE = "urn:schemas-microsoft-com:office:spreadsheet"


def spreadsheet(table, styles=""):
    start = (
        f'<?xml version="1.0"?>\n<?mso-application progid="Excel.Sheet"?><Workbook xmlns="{SPACE}" xmlns:ss="{SPACE}">'
    )
    return f'{start}<Styles>{styles}</Styles><Worksheet ss:Name="S"><Table>{table}</Table></Worksheet></Workbook>'


def cell(value, kind="String", more=""):
    return f'<Cell {more}><Data ss:Type="{kind}">{value}</Data></Cell>'


def row(*cells):
    return "<Row>" + "".join(each if each.startswith("<") else cell(html.escape(each)) for each in cells) + "</Row>"


@pytest.mark.parametrize(
    "page",
    [
        f"<table>{ROWS}</table>",
        f"<!-- export --><HTML><script>'<td>x'</script><table><tr><td>Price list</table><table>{ROWS}</table>",
        f"<html><table><tr><td>Menu<td><table>{ROWS}</table></table>",
        f"<table>{ROWS}</table>".encode("utf-16"),
        "<table><thead><th>sku</th><th>name</th></thead><tr><td> 001\n<td><b>Bo</b>lt"
        "<tr><td>002<td>Nut<td>&nbsp;</table>",
    ],
)
def test_a_pages_table(page):
    assert rows(convert(page)) == TABLE


def test_the_cells_of_a_page():
    page = """<meta charset="windows-1250"><table><tr><td>sku<td>name<td>ean<td>price
      <tr><td x:num="7">007<td rowspan=2>Łącznik<br>3 &amp; 4<td x:num="4006381333931">4.00638E+12<td x:num="1.234">1,23
      <tr><td>008<td colspan=2>none</table>"""
    assert rows(convert(page.encode("cp1250")))[1:] == [
        ["007", "Łącznik\n3 & 4", "4006381333931", "1.234"],
        ["008", "Łącznik\n3 & 4", "none", ""],
    ]


def test_a_page_raises_a_sheets_questions():
    page = "<table><tr><td>sku<td>price<tr><td>A<td><s>10</s> 12<tr><td>B<td>5</table>"
    assert [question.code for question in convert(page).report.questions] == ["struck_out"]
    assert rows(convert(page, answers=[{"option": "struck_out", "value": "skip"}]))[1] == ["A", "12"]


def test_pages_that_are_refused():
    assert "no table" in refusal("<html><body>Please sign in</body></html>")
    assert "garbled" in refusal("<table><tr><td>name<tr><td>Кабель медный</table>".encode("cp1251"))


def test_the_cells_of_a_spreadsheet():
    styles = '<Style ss:ID="z"><NumberFormat ss:Format="00000"/></Style><Style ss:ID="c" ss:Parent="z"/>'
    table = (
        row("zip", "day", "price", "ok")
        + row(cell(1067, "Number", 'ss:StyleID="c" ss:MergeDown="1"'), cell("2027-03-15T00:00:00.000", "DateTime"))
        + row(cell("0.30000000000000004", "Number", 'ss:Index="3"'), cell(1, "Boolean"))
        + f'<Row ss:Index="6" ss:Hidden="1">{cell("9")}{cell("#N/A", "Error")}{cell(2, "Number")}</Row>'
    )
    result = convert(spreadsheet(table, styles))
    assert rows(result)[1:] == [["01067", "2027-03-15", "", ""], ["01067", "", "0.3", "TRUE"], ["9", "", "2", ""]]
    assert {"hidden_rows", "error_cells"} <= set(notices(result))


def test_an_xml_format_still_reads_a_spreadsheet():
    params = {"sources": [{"root_paths": [["Row"]], "columns": [{"name": "all", "path": ["Cell", "Data"]}]}]}
    assert rows(convert(spreadsheet(row("a", "b")), params)) == [["all"], ["a|b"]]


def test_cells_out_of_order_or_far_away_are_refused():
    assert "line 2" in refusal(spreadsheet(row("a", cell("b", more='ss:Index="1"'))))
    far = '<Row ss:Index="1000000">' + cell("x", more='ss:Index="9000"') + "</Row>"
    assert "MHD1000000" in refusal(spreadsheet(row("a", "b") + far))


@pytest.mark.parametrize("kind", ["page", "spreadsheet"])
def test_any_order_and_any_cut(kind):
    chance = random.Random(1)
    for _ in range(40):
        body = [[f"A{n}", "x" + "".join(chance.choices("<>&\"ü'/", k=4))] for n in chance.sample(range(100, 999), 5)]
        lines = [TABLE[0], *body]
        cells = ("".join(f"<td>{html.escape(each)}{chance.choice(['', '</td>'])}" for each in line) for line in lines)
        text = f"<table><tr>{'<tr>'.join(cells)}</table>"
        text = text if kind == "page" else spreadsheet("".join(row(*line) for line in lines))
        assert rows(convert(text)) == lines
        with pytest.raises(Refusal, match="line"):
            convert(text[: chance.randrange(text.index("name"), len(text))])
