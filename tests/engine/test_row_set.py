"""Packed sets of rows behave as Python's sets do."""

import random

from transformations.table.row_set import RowSet


def test_row_sets_equal_plain_sets():
    chance = random.Random(5)
    for _ in range(200):
        first, second = (chance.choices(range(-5, 40), k=chance.randrange(12)) for _ in range(2))
        one, other = RowSet.unpack(RowSet.of(first).pack()), RowSet.of(second)
        assert one.as_list() == sorted(set(first))
        assert (one & other).as_list() == sorted(set(first) & set(second))
        assert one.without([other]).as_list() == sorted(set(first) - set(second))
