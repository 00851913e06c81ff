"""Outputs, read back by other programs' readers."""

import csv
import io
import json

import openpyxl
import pyarrow.parquet as pq
import pytest
from python_calamine import CalamineWorkbook

from tests.engine.helpers import convert, notices, workbook
from transformations import Refusal
from transformations.plan import Output
from transformations.writers import xlsx

AWKWARD = ["007", " a ", 'a,"b"', "a\r\nb", "a\x01b", "_x000D_", "<r>x</r>", "1e5", "TRUE", "😀\\", "=1+1", ""]
PRICES = [{"type": "normalization", "fields": [{"name": "price", "type": "number", "decimals": 2}]}]


def as_csv(table):
    csv.writer(text := io.StringIO()).writerows(table)
    return text.getvalue()


def written(result, file_type="csv", **params):
    result.write(Output(name="out", file_type=file_type, params=params), target := io.BytesIO())
    return target.getvalue()


def read_back(data, file_type):
    if file_type == "csv":
        return list(csv.DictReader(io.StringIO(data.decode(), newline="")))
    if file_type == "jsonl":
        return [json.loads(line) for line in data.splitlines()]
    if file_type == "parquet":
        return pq.read_table(io.BytesIO(data)).to_pylist()
    header, *body = (
        CalamineWorkbook.from_filelike(io.BytesIO(data)).get_sheet_by_index(0, load_merged_cells=False).to_python()
    )
    return [dict(zip(header, row, strict=True)) for row in body]


@pytest.mark.parametrize("file_type", ["csv", "xlsx", "jsonl", "parquet"])
@pytest.mark.parametrize("values", [AWKWARD, []])
def test_text_stays_text(file_type, values):
    result = convert(as_csv([["key", 'the "text"'], *(["k", value] for value in values)]))
    data = written(result, file_type, **({"escape_formulas": False} if file_type == "csv" else {}))
    assert read_back(data, file_type) == [{"key": "k", 'the "text"': value} for value in values]


def test_a_workbook_without_rows_has_its_whole_header():
    sheet = openpyxl.load_workbook(io.BytesIO(written(convert("a,b\n"), "xlsx"))).active
    assert list(sheet.values) == [("a", "b")]


def test_csv_escapes_formulas_only():
    dangerous, harmless = ["=A1", "+SUM(1)", "@x|y!z"], ["+49 (30) 123", "-5", "- a bullet"]
    result = convert(as_csv([["a"], *([value] for value in dangerous + harmless)]))
    assert [row["a"] for row in read_back(written(result), "csv")] == ["'" + value for value in dangerous] + harmless
    assert notices(result)["formula_escaped"].count == 3


def test_csv_options():
    result = convert("sku,name,price\n1.10,é;,7.5\n", steps=PRICES)
    columns = [{"name": "Preis", "from": "price"}, {"name": "sku"}, {"name": "name"}]
    data = written(result, separator=";", encoding="cp1252", decimal_separator=",", columns=columns)
    assert data == b'Preis;sku;name\n7,50;1.10;"\xe9;"\n'


def test_an_empty_cell_in_one_column_stays_a_row():
    assert written(convert("a,b\n,1\n"), columns=[{"name": "a"}]) == b'a\n""\n'


def test_xlsx_has_numbers_and_no_formulas():
    data = written(convert("sku,price\n=1+1,7.5\n", steps=PRICES), "xlsx", sheet_name="Prices")
    sku, price = openpyxl.load_workbook(io.BytesIO(data))["Prices"][2]
    assert (sku.value, sku.data_type, price.value, price.number_format) == ("=1+1", "s", 7.5, "0.00")


def test_what_does_not_fit_is_an_error(monkeypatch):
    with pytest.raises(Refusal, match=r'U\+0142.*column "a", row 3'):
        written(convert("a\nx\nł\n"), encoding="cp1252")
    with pytest.raises(Refusal, match=r"32,767 characters.*row 2"):
        written(convert("a\n" + "x" * 32_768), "xlsx")
    with pytest.raises(Refusal, match='needs column "b"'):
        written(convert("a\nx\n"), columns=[{"name": "b"}])
    monkeypatch.setattr(xlsx, "SHEET_ROWS", 2)
    with pytest.raises(Refusal, match="Take it as CSV"):
        written(convert("a\nx\ny\n"), "xlsx")


def test_the_rejected_workbook_highlights_the_suppliers_cells():
    content = workbook(A=[["Ref", "Cost"], ["1", "2"], ["002", "ask"]], B=[["Ref", "Cost"], ["1", "3"], ["002", None]])
    sheets = [{"name": "A", "columns": [None]}, {"name": "B", "columns": [None], "join": {"on": ["Ref"]}}]
    fields = [{"name": "price", "type": "number"}, {"name": "freight", "requirement_level": "required"}]
    steps = [
        {"type": "mapping", "fields": [{"name": "price", "from": "Cost"}, {"name": "freight", "from": "Cost (B)"}]},
        {"type": "normalization", "fields": fields},
    ]
    convert(content, {"sheets": sheets}, steps=steps).write_rejected(target := io.BytesIO(), as_workbook=True)
    header, row = openpyxl.load_workbook(target).active.rows
    cells = {name.value: cell for name, cell in zip(header, row, strict=True)}
    assert [cells[name].value for name in ("Sheet", "Row", "Ref", "Cost")] == ["A", 3, "002", "ask"]
    assert '"ask"' in cells["What is wrong"].value
    assert [name for name, cell in cells.items() if cell.fill.fill_type] == ["Cost", "Cost (B)"]


def test_rejected_rows_as_csv():
    convert("a,b\n1,2\n3,4,5\n").write_rejected(target := io.BytesIO())
    (row,) = read_back(target.getvalue(), "csv")
    assert list(row)[:3] == ["_sheet", "_row", "_reason"]
    assert (row["_row"], row["a"], row["b"], row["Further cells"]) == ("3", "3", "4", "5")
