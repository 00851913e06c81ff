"""One small file cannot take all the memory or time, and an ordinary one is not held back."""

import io
import re

import pytest
import xlsxwriter
from hypothesis import given
from hypothesis import strategies as st

from sdm.limits import LIMITS
from tests.engine import multiplying
from tests.engine.columns import seeded
from tests.engine.helpers import convert, records, refusal, rejected
from tests.engine.multiplying import LONG, TOO_MUCH_TEXT, changed, regex, step, xml
from transformations import Limits, Refusal
from transformations.readers.excel import xlsx_package
from transformations.readers.xml.attributes import AttributeLimit


@pytest.mark.parametrize("case", TOO_MUCH_TEXT)
def test_text_that_multiplies_is_refused(monkeypatch, case):
    # On a slow machine, the limit on a pattern's time would refuse the file first.
    monkeypatch.setattr("transformations.values.patterns.SPARE_SECONDS", 600)
    assert re.search(r"more than the limit of [\d.]+ MB of text, which is 100 times", refusal(**TOO_MUCH_TEXT[case]()))


def test_every_limit_has_its_variable():
    assert set(LIMITS) == set(vars(Limits()))


def test_the_budget_grows_with_the_file(monkeypatch):
    monkeypatch.setattr("transformations.budget.ANY_FILE_MAY_ADD", 0)
    case = changed({"name": "set_value", "replacement": "x" * 150}, content="k\n" + "a\n" * 1000)
    assert len(convert(**case).table) == 1000
    assert "50 times the file's size" in refusal(**case, limits=Limits(text_growth=50))
    assert "the limit of 100 kB of text." in refusal(**case, limits=Limits(added_bytes=100_000))


def test_text_that_a_step_leaves_behind_is_not_held_against_later_ones():
    steps = changed({"name": "set_value", "replacement": "x" * 100}, {"name": "set_value", "replacement": "a"})["steps"]
    assert len(convert("k\n" + "a\n" * 1000, steps=steps * 10, limits=Limits(added_bytes=150_000)).table) == 1000


def test_a_list_s_own_text_is_no_copy(monkeypatch):
    monkeypatch.setattr("transformations.budget.ANY_FILE_MAY_ADD", 0)
    assert records(convert(**multiplying.looked_up() | {"content": "k\na\n"})) == [{"k": "a", "v": LONG}]


def test_every_row_may_be_rejected():
    case = step("normalization", {"name": "k", "type": "number"}, content="k\n" + "a\n" * 1000)
    assert convert(**case, limits=Limits(added_bytes=20_000)).report.rows.rejected == 1000


@pytest.mark.parametrize("chunk_bytes", [7, 2_000_000])
def test_one_long_string_among_many_short_ones_is_counted_once(monkeypatch, chunk_bytes):
    monkeypatch.setattr(xlsx_package, "CHUNK_BYTES", chunk_bytes)
    with xlsxwriter.Workbook(target := io.BytesIO()) as book:
        cells = book.add_worksheet()
        cells.write_column(0, 0, ["k", LONG, *"ab" * 500])
        cells.write_column(0, 1, ["n", *[1] * 1001])  # a number, though it is the long string's too
    assert len(convert(target.getvalue(), limits=Limits(added_bytes=60_000)).table) == 1001
    assert "limit of 40 kB" in refusal(target.getvalue(), limits=Limits(added_bytes=40_000))


@pytest.mark.parametrize("pattern", ["^x", "^x(?!y)"])
def test_a_long_replacement_for_few_matches_is_made(pattern):
    result = convert(**regex(pattern, LONG, content="k\n" + "x" * 20_000))
    assert records(result) == [{"k": LONG + "x" * 19_999}]


def attributes(count):
    return "".join(f' a{n}="="' for n in range(count))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_too_many_attributes_are_refused(encoding):
    case = xml(f"<p{attributes(200_000)}/>", None)
    case["content"] = case["content"].encode(encoding)
    assert 'An element "p" has more than the limit of 1,000 attributes.' in refusal(**case)


@seeded(100)
@given(st.lists(st.tuples(st.integers(0, 5), st.integers(0, 9)), max_size=5), st.integers(1, 200))
def test_attributes_are_counted_wherever_the_chunks_end(elements, size):
    data = "".join(f"<p{attributes(own)}>{attributes(in_text)}</p>" for own, in_text in elements).encode()
    limit, is_refused = AttributeLimit(3), False
    try:
        for start in range(0, len(data), size):
            limit.check(data[start : start + size])
    except Refusal:
        is_refused = True
    assert is_refused == any(own > 3 for own, _ in elements)


def test_entities_that_multiply_are_refused():
    case = xml("<p><t>&e;</t></p>" * 60_000, None)
    case["content"] = f'<!DOCTYPE r [<!ENTITY e "{LONG}">]>{case["content"]}'
    assert "past the limit of five times its size" in refusal(**case)


@pytest.mark.parametrize(
    "case",
    [
        step("compute", {"name": "p", "expression": " * ".join(["k"] * 2000)}),
        step("compute", {"name": "p", "expression": "1 / " + " / ".join(["k"] * 2000)}),
        changed(*[{"name": "multiply", "factor": 1000}] * 20),
    ],
)
def test_only_the_row_with_too_many_digits_is_rejected(case):
    result = convert(**case | {"content": f"k\n1\n{'9' * 990}\n"})
    assert len(result.table) == 1
    assert re.fullmatch(r'Column "k": calculating with "9.*" passes the limit of 1,000 digits\.', rejected(result)[3])


def test_a_sign_and_a_point_are_no_digits():
    case = step("compute", {"name": "p", "expression": "k * 1"}, content="k;v\n-12.5;a\n1234;b\n")
    assert [row["p"] for row in records(convert(**case, limits=Limits(number_digits=3)))] == ["-12.5"]
