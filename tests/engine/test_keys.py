"""The finder of repeated keys."""

from hypothesis import given
from hypothesis import strategies as st

from tests.engine.batches import in_slices_of
from tests.engine.columns import seeded
from transformations.table import arrays
from transformations.table.keys import group_codes
from transformations.table.supplied import positions

# Long keys that differ only in the middle have equal fingerprints.
KEYS = st.text("ab\0é", max_size=9) | st.text("ab", max_size=2).map(f"{1:064}{{}}12345678".format)


@seeded(200)
@given(st.lists(st.tuples(KEYS, st.sampled_from("xy")), max_size=30))
def test_groups_are_numbered_in_first_seen_order_in_long_columns_too(rows):
    with in_slices_of(3):
        codes = group_codes([arrays.texts([row[n] for row in rows]) for n in (1, 0)], len(rows))
    distinct = list(dict.fromkeys(rows))
    assert codes.tolist() == [distinct.index(row) for row in rows]


@seeded(100)
@given(st.lists(KEYS, max_size=20), st.lists(KEYS, max_size=20))
def test_keys_are_found_where_they_first_stand_in_long_columns_too(keys, among):
    with in_slices_of(3):
        found = positions(arrays.texts(keys), arrays.texts(among))
    assert found.tolist() == [among.index(key) if key in among else -1 for key in keys]
