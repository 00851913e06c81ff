"""Appended files that each name one currency, as a number format or as text."""

import pytest

from tests.engine.helpers import records, workbook
from transformations import InputFile, Plan, run

EUROS, DOLLARS = '0.00 "€"', '"USD" 0.00'


def priced(key, number_format):
    def edit(book):
        book["S"]["B2"].number_format = number_format

    return workbook(edit, S=[["article_id1", "gross_price"], [key, 1.5]])


@pytest.mark.parametrize(
    ("second", "prices"),
    [
        (priced("B", EUROS), ["1.5", "1.5"]),
        (priced("B", "General"), ["1.5", "1.5"]),
        (priced("B", DOLLARS), ["1.5 EUR", "1.5 USD"]),
        (b"article_id1,gross_price\nB,2 USD\n", ["1.5 EUR", "2 USD"]),
    ],
    ids=["the same", "none", "another", "another as text"],
)
def test_differing_currencies_stay_with_their_amounts(second, prices, tmp_path):
    (tmp_path / "a").write_bytes(priced("A", EUROS))
    (tmp_path / "b").write_bytes(second)
    config = {"file_name_patterns": ["a", "b"], "merge": {"how": "append"}}
    plan = Plan.parse({"list_import": {"list_type": "articles", "config": config}})
    result = run([InputFile(tmp_path / name) for name in "ab"], plan)
    assert [record["gross_price"] for record in records(result)] == prices
