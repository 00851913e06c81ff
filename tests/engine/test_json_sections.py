"""A JSON file that is read by several processes gives what one would make of it."""

import json
import random
import sys
from contextlib import contextmanager
from unittest.mock import patch

import pytest

from tests.engine.test_xml_sections import outcome
from transformations.readers import forked
from transformations.readers.json_feed import cursor, decoding, flattening, sections, window

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there does the reader fork")
FAULTS = ['{"id": NaN}', '{"id": 1, "id": 2}', "5", '{"id": "\\ud800"}', '{"id": }']


@contextmanager
def in_sections(spare):
    """Gives the copies whose work was used."""
    used, results = [], forked.Forked.results
    with (
        patch.multiple(sections, spare_cores=lambda: spare, SECTION_CHARACTERS=40),
        patch.object(window, "PIECE_BYTES", 200),
        patch.object(cursor, "BATCH_CHARACTERS", 60),
        patch.object(decoding, "RECORDS_CHARACTERS", 90),
        patch.multiple(flattening, CHUNK_CHARACTERS=150, FOR_EACH_COLUMN=0),
        patch.object(forked.Forked, "results", lambda self: used.append(self) or results(self)),
    ):
        yield used


def feed(chance):
    values = [1.5, "ü€", None, True, '{"id": 1}', {"id": 7}, [{"id": 1, "u": 2, "v": 3}, {"id": 2}]]
    goods = [
        json.dumps(
            {"id": n} | {key: chance.choice(values) for key in chance.sample("uvwxyz"[: 2 + n // 9], 2)},
            ensure_ascii=False,
        )
        for n in range(chance.randint(25, 45))
    ]
    if chance.random() < 0.3:
        goods.insert(chance.randrange(1, len(goods)), chance.choice(FAULTS))
    items = ",\n".join(goods)
    return chance.choice(
        [
            (f"[{items}]", None),
            ("".join(each + chance.choice(["\n", "\r\n\r\n"]) for each in goods), None),
            (f'{{"a": [{items}], "b": [{items}], "n": 1}}', {"records": chance.choice("ab")}),
        ]
    )


def test_the_processes_change_no_output_row_number_or_refusal():
    chance, shared = random.Random(1), 0
    for _ in range(30):
        text, params = feed(chance)
        alone = outcome(text, params)
        with in_sections(chance.randint(1, 3)) as used:
            assert outcome(text, params) == alone, text
        shared += bool(used)
    assert shared > 15


def test_a_nested_object_that_opens_like_a_record_is_not_taken_for_one():
    text = "\n".join(json.dumps({"id": n, "sizes": [{"id": 1}, {"id": 2}], "name": "x"}) for n in range(60))
    with in_sections(3) as used:
        outcome(text)
    assert len(used) == 3
