"""What number formats say, and that a mask loses no digit."""

import random
import re

import pytest

from transformations.readers.excel.number_formats import number_format
from transformations.table import arrays


@pytest.mark.parametrize(
    ("code", "currency"),
    [
        (r'_-* #,##0.00\ "€"_-;\-* #,##0.00\ "€"_-', "EUR"),
        (r"_-* #,##0.00\ _€_-", ""),
        ("[$€-407]0", "EUR"),
        ("[$$-1009]0.00", "CAD"),
        ("[$-409]0.00", ""),
        (r"\$0", "USD"),
        ('0.00" zł/szt."', "PLN"),
        ("#,##0.00 [$kr.-406]", "kr."),
        ('0" Sek"', ""),
    ],
)
def test_currencies(code, currency):
    assert number_format(code).currency == currency


@pytest.mark.parametrize(
    "code", ["General", "0", "#", "#,##0", "00.00", "00%", "00E+00", "# ?/?", '00" h"', "#'##0", '"ca. "0', "mm:ss.00"]
)
def test_quantities_are_no_codes(code):
    assert not number_format(code).masks


def test_a_mask_shows_every_digit_in_order():
    chance = random.Random(1)
    for _ in range(200):
        groups = ["0" * chance.randint(1, 4) for _ in range(chance.randint(2, 4))]
        number = str(chance.randrange(10 ** chance.randint(1, 15)))
        (mask,) = number_format(r"\-".join(groups)).masks
        (shown,) = mask.shown(arrays.texts([number])).to_pylist()
        assert shown.replace("-", "") == number.zfill(len("".join(groups)))
        assert re.sub("[0-9]", "0", shown).split("-")[1:] == groups[1:]
