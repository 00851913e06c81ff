"""Each transformation equals its plain one-value definition."""

import decimal
import re
import sys
import warnings
from decimal import Decimal

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from tests.engine.batches import in_slices_of
from tests.engine.columns import normalize, outcomes, process, seeded, transformed
from tests.engine.helpers import notices
from transformations import Refusal
from transformations.table import arrays
from transformations.values import case, patterns
from transformations.values.re2 import translate

TRICKY = "aAbz09_ .?!-\t\n\r\u00a0\u202f\u2003\x1c\x85éÉßµÿſıİΣσǆﬁ٣€K\0"
TEXTS = st.lists(st.text(st.sampled_from(TRICKY) | st.characters(codec="utf-8"), max_size=12), min_size=1, max_size=15)
EVERY_CHARACTER = [chr(point) for point in range(sys.maxunicode + 1) if not 0xD800 <= point < 0xE000]
WIDE = decimal.Context(prec=200, rounding=decimal.ROUND_HALF_UP)


def plain_capitalize(value, which, mode):
    if which == "all":
        return "".join(c if c == "µ" else c.upper() for c in value)
    if which == "none" or mode == "strict":
        value = value.lower()

    def starts(n):
        before = value[:n]
        after_space = before[-1:].isspace()
        sentence = not before.strip() or (after_space and before.rstrip()[-1] in ".?!")
        return {"none": False, "start": n == 0, "words": n == 0 or after_space, "sentences": sentence}[which]

    return "".join(c.title() if starts(n) and c != "µ" else c for n, c in enumerate(value))


@seeded(250)
@given(TEXTS, st.sampled_from(["start", "sentences", "words", "all", "none"]), st.sampled_from(["loose", "strict"]))
def test_capitalize(values, which, mode):
    assert transformed(values, "capitalize", which=which, mode=mode) == [
        plain_capitalize(v, which, mode) for v in values
    ]


def test_kernels_agree_with_python_on_every_character_of_the_basic_plane():
    characters = EVERY_CHARACTER[:0xF800]
    text = arrays.texts(characters)
    assert case.lower(text).to_pylist() == [c.lower() for c in characters]
    assert case.upper(text).to_pylist() == [c if c == "µ" else c.upper() for c in characters]
    assert arrays.trimmed(text).to_pylist() == [c.strip() for c in characters]
    assert arrays.blank(text).tolist() == [c.isspace() for c in characters]


@seeded(100)
@given(TEXTS, st.booleans())
def test_trim_whitespaces(values, multiple):
    expected = [re.sub("[ \u00a0\u202f\u2007]{2,}", " ", v.strip()) if multiple else v.strip() for v in values]
    assert transformed(values, "trim_whitespaces", multiple=multiple) == expected


@seeded(60)
@given(TEXTS, st.characters(codec="utf-8"), st.integers(0, 15), st.sampled_from(["left", "right"]))
def test_pad(values, fill, length, direction):
    pad = str.rjust if direction == "left" else str.ljust
    assert transformed(values, "pad", fill=fill, length=length, direction=direction) == [
        v and pad(v, length, fill) for v in values
    ]


ATOMS = r"a b A z é ß k . \d \D \w \W \s \S \b \B ^ $ \A \Z \n [a-z] [^a] [^\W\d] [\s.] \. (?=a) (?<!b)"
PATTERNS = st.recursive(
    st.sampled_from(ATOMS.split()),
    lambda inner: st.one_of(
        st.builds("{}{}".format, inner, inner),
        st.builds("({})".format, inner),
        st.builds("(?:{}|{})".format, inner, inner),
        st.builds("({}){}".format, inner, st.sampled_from(["*", "+", "?", "+?", "{2}", "{1,2}", "*?"])),
    ),
    max_leaves=5,
)
FLAGS = st.lists(st.sampled_from(["ascii", "multiline", "ignorecase", "dotall"]), unique=True)


@seeded(500)
@given(TEXTS, PATTERNS, st.sampled_from(["", "X", r"<\1>", r"\g<0>$1", r"\n"]), FLAGS, st.booleans())
def test_regex_is_re_sub(values, pattern, substitution, flags, force):
    with warnings.catch_warnings(action="ignore"):
        compiled = re.compile(pattern, sum(getattr(re, flag.upper()) for flag in flags))
    assume(compiled.groups or "\\1" not in substitution)
    values += ["aab ab\nba\n", "a b.Az 09", "ab\nab"]
    expected = ["" if not v or (force and not compiled.search(v)) else compiled.sub(substitution, v) for v in values]
    assert (
        transformed(values, "regex", pattern=pattern, substitution=substitution, flags=flags, force=force) == expected
    )
    text = arrays.texts(values)
    assert patterns.Matcher(compiled).search(text, whole_value=True).tolist() == [
        bool(compiled.fullmatch(v)) for v in values
    ]
    first = [(m[min(compiled.groups, 1)] or "") if (m := compiled.search(v)) else "" for v in values]
    assert patterns.Matcher(compiled).first_match(text).to_pylist() == first


def test_usual_patterns_take_the_fast_engine():
    assert all(translate(re.compile(p)) for p in (r"^(\d{8})(\d{2})$", r"\r?\n", r"(?i)colis de (\w+)", r"[^0-9.,]+"))


def test_a_runaway_pattern_is_stopped_and_named(monkeypatch):
    monkeypatch.setattr(patterns, "SPARE_SECONDS", 0.1)
    with pytest.raises(Refusal, match=r"\(a\+\)\+"):
        transformed(["a" * 60 + "!"], "regex", pattern=r"^(a+)+\1$")


def test_a_pattern_that_is_slow_on_every_value_is_stopped_across_columns(monkeypatch):
    monkeypatch.setattr(patterns, "SPARE_SECONDS", 0.1)
    step = {"type": "normalization", "transformations": [{"name": "regex", "pattern": r"^(a+)+\1$"}]}
    with pytest.raises(Refusal, match="too long"):
        process({"steps": [step]}, **{f"c{n}": ["a" * 16 + "!"] for n in range(2000)})


def test_the_fast_engine_is_stopped_too(monkeypatch):
    monkeypatch.setattr(patterns, "SPARE_SECONDS", 0.05)
    with pytest.raises(Refusal, match="too long"):
        transformed(["a" * 30_000] * 100, "regex", pattern="a.*z|a")


def test_batches_and_long_values_give_the_same_results(monkeypatch):
    for name, size in (("SMALL_BATCH", 60), ("LARGE_BATCH", 100), ("LONGEST_FOR_RE2", 8)):
        monkeypatch.setattr(patterns, name, size)
    values = [f"{'яa'[n % 2] * (n % 12)}{n}" for n in range(50)]
    assert transformed(values, "regex", pattern=r"\d+", substitution="#") == [re.sub(r"\d+", "#", v) for v in values]


# Not with three decimals, since 1.000 is in doubt.
NUMBERS = st.lists(
    st.from_regex(r"-?(0|[1-9][0-9]{0,24})(\.[0-9]{1,2}|\.[0-9]{4,24})?", fullmatch=True), min_size=1, max_size=4
)


@seeded(150)
@given(NUMBERS, st.sampled_from([0, 1, 100, -3, 0.001, 1.07, 2.5, 1e-9, 10**15]))
def test_multiply_is_exact(values, factor):
    def product(value):
        exact = WIDE.multiply(Decimal(value), Decimal(str(factor)))
        text = f"{WIDE.normalize(exact):f}" if exact else "0"
        return text + ".0" if "." not in text and ("." in value or isinstance(factor, float)) else text

    assert transformed(values, "multiply", factor=factor) == list(map(product, values))


@seeded(150)
@given(NUMBERS, st.integers(0, 9))
def test_round_is_half_up(values, decimals):
    rounded = [WIDE.quantize(Decimal(value), Decimal(1).scaleb(-decimals)) for value in values]
    assert transformed(["0.5", *values], "round", decimals=decimals)[1:] == [
        f"{n if n else n.copy_abs():f}" for n in rounded
    ]


@seeded(60)
@given(TEXTS)
def test_empty_set_value_and_map_values(values):
    chosen = values[0]
    assert transformed(values, "empty", values=[chosen]) == ["" if v.strip() == chosen.strip() else v for v in values]
    assert transformed(values, "set_value", replacement=chosen) == [chosen] * len(values)
    assert transformed([*values, " STÜCK "], "map_values", values={"stück": chosen}) == [*values, chosen]


@seeded(60)
@given(TEXTS)
def test_strip_html_undoes_markup(values):
    values = [value.strip() for value in values]
    marked = [f"<p><b>{v.replace('&', '&amp;').replace('<', '&lt;')}</b></p>" for v in values]
    assert transformed(marked, "strip_html") == values


@pytest.mark.parametrize(
    ("given", "expected"),
    [
        ("<ul><li>one</li><li>two</li></ul>", "one two"),
        ("a<br>b<script>x()</script><!-- c -->", "a b"),
        ("10<sup>3</sup> m<sup>2</sup>", "10^3 m2"),
        ("T < 40, d<D and <M8> stay", "T < 40, d<D and <M8> stay"),
        ('<a href="x>y" download>a<b and c>d</a> &amp;lt; &#38;amp; &notit;', "a<b and c>d &lt; &amp; &notit;"),
        ("x.test/?a=1&copy=2 R&D", "x.test/?a=1&copy=2 R&D"),
        ("&Oslash; 5&nbsp;mm &#8364;", "Ø 5\u00a0mm €"),
    ],
)
def test_strip_html_keeps_all_the_text(given, expected):
    assert transformed([given], "strip_html") == [expected]


def test_multiply_skips_codes_and_words_and_says_so():
    result = normalize(
        ["007", "603E709", "12E3", "abc", " ", "12"], transformations=[{"name": "multiply", "factor": 2}]
    )
    assert outcomes(result) == ["007", "603E709", "12E3", "abc", " ", "24"]
    assert notices(result)["not_a_number"].count == 4


def test_a_product_is_never_reread_in_a_later_step():
    multiply = {"name": "multiply", "factor": 1.07}
    steps = [
        {"type": "mapping", "fields": [{"name": "v", "from": "price", "transformations": [multiply]}]},
        {"type": "normalization", "fields": [{"name": "v", "type": "number", "decimal_separator": ","}]},
    ]
    assert outcomes(process({"steps": steps}, price=["2,5", "1.000"])) == ["2.675", "1070"]


def test_a_value_that_multiply_skipped_as_doubtful_is_not_accepted_unmultiplied():
    result = normalize(["2,5", "2.5", "1.234"], type="number", transformations=[{"name": "multiply", "factor": 2}])
    first, second, third = outcomes(result)
    assert (first, second) == ("5", "5")
    assert "decimal_separator" in third[0]


def test_long_columns_give_the_same_as_short_ones():
    values = [" a  b. c", "1,5", "", "ß 12", "7"] * 5
    chain = [{"name": "trim_whitespaces", "multiple": True}, {"name": "capitalize"}, {"name": "multiply", "factor": 3}]
    chain += [{"name": "regex", "pattern": r"\d+$", "substitution": "n"}, {"name": "pad", "fill": "_", "length": 5}]
    with in_slices_of(4):
        assert outcomes(normalize(values, transformations=chain)) == ["A b. C", "__4.n", "", "_Ss n", "____n"] * 5
