"""The quick looks at a column's bytes never miss what the plain test finds, and threads behave like a loop."""

import re
import threading
from unittest.mock import patch

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.batches import in_batches_of
from tests.engine.columns import seeded
from transformations.readers import garbled
from transformations.table import arrays, spool, threads
from transformations.values import text

CELLS = st.lists(st.text("a =(\0\x85ßµàÃÂ©â€œ√├→Ÿ\u00a0\u202f", max_size=70), max_size=6)


@seeded(150)
@given(CELLS, st.text("=(ßµ€", min_size=1, max_size=2), st.sampled_from([1, 10_000]))
def test_a_character_is_never_missed(cells, characters, copied):
    with patch.object(arrays.raw, "COPIED_BYTES", copied):
        may_hold = arrays.may_hold(arrays.texts(["=(ßµ€", *cells, "=(ßµ€"])[1:-1], characters)
    holds = any(character in "".join(cells) for character in characters)
    assert may_hold == holds or (may_hold and not characters.isascii())


@seeded(300)
@given(st.text("aé°Ã©âÂ€œ√├\x85ÐŸ", max_size=4))
def test_garbled_text_is_never_ruled_out(cell):
    assert garbled._may_hold_suspects(arrays.texts([cell])) or not re.search(garbled.SUSPECT, cell)


@seeded(150)
@given(CELLS)
def test_runs_of_spaces_shrink_wherever_they_stand_among_the_bytes(cells):
    expected = [re.sub("[ \u00a0\u202f]{2,}", " ", cell.strip()) for cell in cells]
    assert text.trim(arrays.texts(["x  y", *cells])[1:], multiple=True).to_pylist() == expected


def test_threads_keep_the_order_and_raise_the_first_error(monkeypatch):
    monkeypatch.setattr(threads.pa, "cpu_count", lambda: 2)
    before, second_has_failed = threading.active_count(), threading.Event()

    def fail(item):
        if item:
            second_has_failed.set()
        second_has_failed.wait(10)
        raise ValueError(item)

    assert threads.in_threads(lambda row: threads.in_threads(str, range(row)), range(3)) == [[], ["0"], ["0", "1"]]
    with pytest.raises(ValueError, match=r"^0$"):
        threads.in_threads(fail, range(50))
    assert threading.active_count() == before


def test_columns_that_are_stored_at_once_or_after_a_failure_keep_their_values():
    def half():
        yield b"lost"
        raise OSError

    columns = [[f"{column}.{row}" for row in range(column * 9)] for column in range(60)]
    with in_batches_of(3):
        with pytest.raises(OSError):
            spool._needed().store(half(), 100)
        stored = threads.in_threads(lambda cells: spool.spooled(arrays.texts(cells)), columns)
    assert [column.to_pylist() for column in stored] == columns
