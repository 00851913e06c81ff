"""JSON and JSON Lines feeds."""

import json
import random

import pytest

from tests.engine.helpers import convert, records, refusal, row_numbers, rows
from transformations import Limits, Refusal
from transformations.readers.json_feed import cursor, decoding, window
from transformations.table.sparse import Sparse


@pytest.mark.parametrize(
    "text",
    [
        '[{"key": "007", "price": 1.10}, {"key": "8", "price": null}]',
        '{"errors": [], "meta": {"tags": ["a"]}, "data": {"items": [{"key": "007", "price": 1.10}, {"key": 8}]}}',
        '\ufeff{"key": "007", "price": 1.10}\r\n\r\n{"key": "8"}',
        '{"007": {"price": 1.10}, "8": {"price": null}}',
    ],
)
def test_the_records_are_found(text):
    assert rows(convert(text)) == [["key", "price"], ["007", "1.10"], ["8", ""]]


def test_nested_values_are_columns_that_stay_in_step():
    text = """[{"id": 12345678901234567890123, "size": {"w": 1E+3}, "tags": ["a", true],
                "packs": [{"n": 1}, {"n": 6, "ean": "4", "in": ["x", "y"]}]}, {"id": -0, "size": null, "packs": []}]"""
    assert rows(convert(text)) == [
        ["id", "size/w", "tags", "packs/n", "packs/ean", "packs/in"],
        ["12345678901234567890123", "1E+3", "a|true", "1|6", "|4", "|x, y"],
        ["-0", "", "", "", "", ""],
    ]


def test_a_numbers_point_is_a_decimal_point():
    step = {"type": "normalization", "fields": [{"name": "p", "type": "number"}]}
    assert rows(convert('[{"p": 1.299}, {"p": "2,5"}]', steps=[step]))[1:] == [["1.299"], ["2.5"]]


@pytest.mark.parametrize("more", ["", ', {"id": NaN}', ', {"id": 2, "id": 3}'])
def test_several_lists_are_a_question_even_if_an_unwanted_one_has_a_fault(more):
    text = f'{{"groups": [{{"id": 1}}{more}], "products": [{{"sku": "A"}}]}}'
    with pytest.raises(Refusal) as asked:
        convert(text)
    assert [answer.value for answer in asked.value.questions[0].answers] == ["groups", "products"]
    assert rows(convert(text, {"records": "products"})) == [["sku"], ["A"]]


def test_the_first_format_that_fits_reads_it():
    formats = [
        {"name": name, "file_type": "json", "params": {"columns": [{"name": "sku", "value_from": name}]}}
        for name in ("code", "item/id")
    ]
    result = convert('{"item": {"id": "A"}}\n\n{"item": {"id": "B"}}', formats=formats)
    assert (result.report.format, rows(result), row_numbers(result)) == ("item/id", [["sku"], ["A"], ["B"]], [1, 3])


def test_json_lines_may_have_a_single_line():
    line = '{"sku": "A", "packs": [{"n": 1}]}'
    assert rows(convert(line, name="a.jsonl")) == [["sku", "packs/n"], ["A", "1"]]
    assert rows(convert(line, {"records": ".", "columns": [{"name": "sku"}]})) == [["sku"], ["A"]]


@pytest.mark.parametrize(
    ("text", "said"),
    [
        ('{"a": 1}\n{"a": 2}\n{"a": ', "line 3"),
        ('[{"a": 1},\n{"a": NaN}]', "line 2"),
        ('[{"a": 1, "a": 2}]', '"a"'),
        ('[{"a": 1}, 5]', "Row 2"),
        ('[{"a": "x"}, {"a": "\\ud800"}]', "Row 2"),
        ('// made today\n[{"a": 1}]', "line 1"),
        ('[["a", "b"], [1, 2]]', "no list of records"),
        ('{"error": "Not allowed"}', "no list of records"),
        ('[{"a": ' + "[" * 100 + "]" * 100 + "}]", "too deeply"),
        ('[{"a": ' + "[" * 100_000, "too deeply"),
    ],
    ids=range(10),
)
def test_damage_is_refused_by_its_place(text, said):
    assert said in refusal(text)


def test_a_batch_may_end_within_a_record_or_beyond_its_list(monkeypatch):
    goods = [{"id": "1", "parts": [{"id": "2"}, {"id": "3"}]}] * 3
    for size in range(1, 120, 3):
        monkeypatch.setattr(cursor, "BATCH_CHARACTERS", size)
        result = convert(json.dumps({"goods": goods, "others": goods}), {"records": "goods"})
        assert rows(result)[1:] == [["1", "2|3"]] * 3


def test_records_that_each_have_their_own_keys_meet_the_limit():
    text = json.dumps([{f"k{n}": n} for n in range(200)])
    assert "limit" in refusal(text, limits=Limits(cells=1_000))
    result = convert(text, limits=Limits(cells=10_000))  # the empty cells count for a tenth
    assert [{name: cell for name, cell in row.items() if cell} for row in records(result)][7] == {"k7": "7"}
    assert isinstance(result.table.columns["k7"].text, Sparse)


def test_a_record_that_would_not_fit_into_memory_is_refused(monkeypatch):
    monkeypatch.setattr(window, "PIECE_BYTES", 100)
    monkeypatch.setattr(cursor, "BATCH_CHARACTERS", 100)
    monkeypatch.setattr(cursor, "LARGEST_VALUE", 1_000)
    assert len(rows(convert(json.dumps([{"a": "x" * 900}] * 9)))) == 10
    said = refusal(json.dumps([{"a": 1}, {"a": ["x"] * 900}], indent=0))
    assert "line 5" in said.lower()
    assert "limit of 1 kB" in said


def test_any_order_and_any_cut(monkeypatch):
    monkeypatch.setattr(window, "PIECE_BYTES", 9)
    monkeypatch.setattr(decoding, "SAMPLE_CHARACTERS", 30)
    chance = random.Random(1)
    for _ in range(150):
        monkeypatch.setattr(cursor, "BATCH_CHARACTERS", chance.randint(1, 80))
        goods = [
            {name: "".join(chance.choices('a]},"\\ü:', k=3)) for name in chance.sample("abcd", chance.randint(1, 4))}
            for _ in range(chance.randint(1, 7))
        ]
        members = [("n", 1), ("tags", ["x"]), ("info", {"by": "[me]"}), ("goods", goods)]
        text = json.dumps(dict(chance.sample(members, 4)), indent=chance.choice([None, 1]), ensure_ascii=False)
        assert [{name: cell for name, cell in row.items() if cell} for row in records(convert(text))] == goods
        sample = json.loads(decoding.Feed(memoryview(text.encode())).sample() or text)["goods"]
        assert sample == goods[: max(len(sample), 1)]
        assert "not valid JSON" in refusal(text[: chance.randrange(12, len(text))])
