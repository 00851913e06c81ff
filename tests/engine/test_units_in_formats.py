"""Units that stand only in the number formats of cells."""

import pytest

from tests.engine.helpers import convert, rows, workbook


def weights(*formats):
    def edit(book):
        for row, code in enumerate(formats, 2):
            book["S"].cell(row, 2).number_format = code
            book["S"].cell(row, 3).number_format = '0.00 "€"'

    return workbook(edit, S=[["sku", "weight", "price"], ["A", 5, 1], ["B", 500, 2]])


@pytest.mark.parametrize("formats", [('0 "kg"', '0 "g"'), ('0"kg"', r"0\ \g"), ('General" kg"', '#,##0.0 "g";-0')])
def test_several_units_in_a_column_are_spelt_out(formats):
    assert rows(convert(weights(*formats))) == [["sku", "weight", "price"], ["A", "5 kg", "1"], ["B", "500 g", "2"]]


def test_one_unit_leaves_the_numbers_alone():
    assert rows(convert(weights('0 "kg"', '0.0"kg"')))[1:] == [["A", "5", "1"], ["B", "500", "2"]]


def test_a_number_field_takes_no_mixture():
    step = {"type": "normalization", "fields": [{"name": "weight", "type": "number"}]}
    assert convert(weights('0 "kg"', '0 "g"'), steps=[step]).report.rows.rejected == 2


def test_a_unit_is_no_currency():
    columns = [{"name": "weight"}, {"name": "money", "value_from": "weight", "take": "currency"}]
    result = convert(weights('0 "kg"', '0 "g"'), {"sheets": [{"name": "S", "columns": columns}]})
    assert rows(result)[1:] == [["5 kg", ""], ["500 g", ""]]
