"""The expression language, and the other small languages that users type."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded, table_of
from transformations import Refusal
from transformations.context import Context
from transformations.expressions.column import parse_column_expression
from transformations.expressions.parser import parse_expression
from transformations.expressions.xml_path import parse_path
from transformations.masterdata.patterns import compile_name_pattern, matching_names
from transformations.messages.errors import Invalid
from transformations.steps.evaluate import Evaluator

COLUMNS = {
    "a": ["10", "9.50", "", "x"],
    "b": ["4", "0", "2", "x"],
    "Art Nr": [" p1", "P2", "", "007"],
    "d": ["2024-03-01", "2023-12-31T08:00:00", "", "soon"],
}


def evaluate(expression):
    """Each row's value, or ! where the row is rejected."""
    evaluator = Evaluator(table_of(**COLUMNS), Context(), expression, "The test")
    values = evaluator.value().text.to_pylist()
    return ["!" if any(fault.rows[n] for fault in evaluator.faults) else value for n, value in enumerate(values)]


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a + b * 2", ["18", "9.5", "", "!"]),
        ("(a - 0.1) * -3", ["-29.7", "-28.2", "", "!"]),
        ("a / b", ["2.5", "!", "", "!"]),
        ("a / 3", ["3.33333333333333", "3.16666666666667", "", "!"]),
        ("a / b if b > 0 else 'none'", ["2.5", "none", "", "none"]),
        ("a + b + '-' + `Art Nr`", ["104- p1", "9.500-P2", "2-", "xx-007"]),
        ("'=' + (b + 1)", ["=5", "=1", "=3", "!"]),
        ("upper(strip(`art nr`)) + '' + lower('É')", ["P1é", "P2é", "é", "007é"]),
        ("coalesce(a, b)", ["10", "9.50", "2", "x"]),
        ("round(a / 4, 1)", ["2.5", "2.4", "", "!"]),
        ("len(a) + b.str.len()", ["3", "5", "1", "2"]),
        (r"'it\'s \d'", [r"it's \d"] * 4),
    ],
)
def test_values(expression, expected):
    assert evaluate(expression) == expected


@pytest.mark.parametrize(
    ("expression", "expected"),
    [
        ("a == 9.5", "0100"),
        ("a == '9.5'", "0000"),
        ("a != 10", "0111"),
        ("a == b", "0001"),
        ("a == ''", "0010"),
        ("a > b", "1100"),
        ("9 < a <= 9.5", "0100"),
        ("a in [10, 'x']", "1001"),
        ("a in [9.500, 010, b]", "1101"),
        ("a in []", "0000"),
        ("a not in ['', 'x',]", "1100"),
        ("a.notna() & ~(b == 0) | b == 2", "1011"),
        ("b != 'x' and b != 0 and a / b > 1", "1000"),
        ("d >= '2023-12-31' and d < '2024-01-01'", "0100"),
        (r"`Art Nr`.str.contains('(?i)p\d')", "1100"),
        ("`Art Nr`.str.startswith('0') or `Art Nr`.str.endswith('2')", "0101"),
    ],
)
def test_tests(expression, expected):
    assert evaluate(expression) == ["true" if flag == "1" else "false" for flag in expected]


def test_values_that_cannot_be_compared_get_a_notice():
    context = Context()
    Evaluator(table_of(**COLUMNS), context, "a > 1", "The test").test()
    assert [(notice.code, notice.places) for notice in context.report.notices] == [("not_comparable", ['row 5: "x"'])]


@pytest.mark.parametrize("expression", ["v == 7", "v in [7, 8]", "v != 7 and v != 8"])
def test_what_only_looks_like_a_number_is_named_once_when_it_equals_none(expression):
    context = Context()
    Evaluator(table_of(v=["7", "007", "1,234", "x"]), context, expression, "The test").test()
    assert [notice.places for notice in context.report.notices] == [['row 3: "007"']]
    assert [question.places for question in context.report.questions] == [['row 4: "1,234"']]


def test_a_column_that_is_used_twice_gives_one_reason():
    evaluator = Evaluator(table_of(**COLUMNS), Context(), "-a * a", "The test")
    evaluator.value()
    assert [fault.field for fault in evaluator.faults] == ["a"]


@pytest.mark.parametrize(
    ("expression", "says"),
    [
        ("__import__('os')", "no function"),
        ("a.__class__", "not part of"),
        ("a = 1", "=="),
        ("Art Nr == 1", "backticks"),
        ("a == 'x", "not closed"),
        ("a and b", "test is needed"),
        ("a.str.contains('(')", "regular expression"),
        ("(" * 500 + "a" + ")" * 500, "nested"),
        ("(0 < " * 30 + "a" + " < 1)" * 30, "parts"),
        ("a.isin(['x'])", "column in"),
        ("a.str.contains('x', na=False)", "no options"),
        ("", "ends"),
    ],
)
def test_wrong_expressions_are_explained(expression, says):
    with pytest.raises(Invalid, match=says):
        parse_expression(expression)


def test_the_deepest_allowed_expression_can_be_evaluated():
    assert evaluate("(1 + " * 39 + "b" + ")" * 39)[0] == "43"


WORDS = (
    "a b d z `Art Nr` 1 0 .5 '' 'x' '2024-01-01' + - * / == != < >= ( ) [ ] , in not and or if else "
    "round( len( coalesce( upper( .isna() .str.contains('x') ~"
)
GRAMMATICAL = st.recursive(
    st.sampled_from(["a", "b", "d", "0", "2.5", "''", "'2024-01-01'"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            [
                "({} + {})",
                "({} / {})",
                "({} < {})",
                "({} == {})",
                "coalesce({}, {})",
                "({} in [{}])",
                "(round({}) if a > 1 else len({}))",
            ]
        ),
        inner,
        inner,
    ),
    max_leaves=6,
)


@seeded(400)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=8).map(" ".join) | GRAMMATICAL | st.text())
def test_any_expression_gives_a_result_or_one_of_our_errors(expression):
    with contextlib.suppress(Invalid, Refusal):
        assert len(evaluate(expression)) == 4


@seeded(400)
@given(st.lists(st.none() | st.text("a{}'[]@=/.*%Ymre:(\\) not", max_size=10) | st.text(), min_size=1, max_size=3))
def test_any_path_pattern_or_column_expression_gives_a_result_or_one_of_our_errors(parts):
    text = parts[0] or ""
    with contextlib.suppress(Invalid):
        assert len(parse_path(parts).tags) <= len(parts)
    with contextlib.suppress(Invalid):
        assert all(name in text for name in parse_column_expression(text).columns)
    with contextlib.suppress(Invalid):
        assert matching_names(text, [text, "a"]) == [
            name for name in (text, "a") if compile_name_pattern(text).fullmatch(name)
        ]


@pytest.mark.parametrize(
    ("pattern", "matching"),
    [
        ("a.csv", ["A.CSV"]),
        ("articles_*_full.csv", ["articles_7_full.csv"]),
        ("Größe*.csv", ["Gro\u0308ße 1.csv"]),
        ("*я" * 30 + "*.txt", ["я" * 60 + ".txt"]),
        ("%Y%m%d_Artikel.csv", ["20240315_Artikel.csv"]),
        (r"re:Artikel_[0-9]+\.csv", ["Artikel_12.csv"]),
    ],
)
def test_file_name_patterns(pattern, matching):
    others = ["я" * 200, "axcsv", "a.csv.part", "20241315_Artikel.csv", "xArtikel_12.csv", "articles_full.csv"]
    assert matching_names(pattern, [*others, *matching]) == matching
