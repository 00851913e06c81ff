"""A stored job's replay reads the rows that its first run read."""

from importlib import import_module

import pytest

from tests.engine.helpers import convert, rows, workbook
from transformations.options.reading import Reading, ValueReading

migration = import_module("imports.jobs.migrations.0003_fill_requests")


def test_every_question_about_rows_and_cells_is_answered():
    answered = {answer["option"]: answer["value"] for answer in migration.EARLIER_READING}
    assert answered.pop("similar_sheets") == "skip"  # an option of the workbook
    never_asked = {*ValueReading.model_fields, "crossing_values"}  # no stored job has fixed widths
    assert set(answered) == set(Reading.model_fields) - never_asked
    assert Reading.model_validate(answered).model_dump(exclude_none=True) == answered


@pytest.mark.parametrize("last", ["A3;3,50", "Total;;3,00", "Seile;;", "sku;name;price"])
def test_no_row_is_left_out(last):
    result = convert(f"sku;name;price\nA1;Bolt;1,00\nA2;Nut;2,00\n{last}\n", answers=migration.EARLIER_READING)
    assert (len(rows(result)), result.report.questions) == (4, [])


def test_a_short_first_sheet_stays_the_table():
    content = workbook(Codes=[["sku"], ["A1"]], Other=[["a", "b"], [1, 2]])
    assert rows(convert(content, answers=migration.EARLIER_READING)) == [["sku"], ["A1"]]


def test_a_sheet_with_the_same_columns_stays_out():
    content = workbook(New=[["sku", "price"], ["A1", 2]], Old=[["sku", "price"], ["A1", 1]])
    result = convert(content, answers=migration.EARLIER_READING)
    assert (rows(result), result.report.questions) == ([["sku", "price"], ["A1", "2"]], [])


def test_an_assumed_encoding_stays():
    content = "sku;name\n1;Болт оцинкованный и гайка шестигранная\n".encode("cp1251")
    answers = migration.earlier_reading({"notices": [{"code": "encoding_assumed"}]})
    assert rows(convert(content, answers=answers))[1] == content.decode("cp1252").splitlines()[1].split(";")
