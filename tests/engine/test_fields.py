"""Types, requirement levels and rules of normalized fields; mapping and extraction."""

import re
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import normalize, outcomes, process, seeded
from tests.engine.helpers import convert, notices, rows, workbook
from transformations import Refusal


def check(result, expected):
    """A list stands for a rejection whose reason holds its words."""
    for got, wanted in zip(outcomes(result), expected, strict=True):
        assert (
            got == wanted if isinstance(wanted, str) else isinstance(got, list) and all(w in got[0] for w in wanted)
        ), got


@pytest.mark.parametrize(
    "cases",
    [
        {"1234.5": "1234.5", "1,234.5": "1234.5", "1'234.50": "1234.5", "1.5E+3": "1500", ".5": "0.5", "1,234": "1234"},
        {
            "1.234,5": "1234.5",
            "1 234,5": "1234.5",
            "1\u00a0234": "1234",
            "1.234": "1234",
            "0,123": "0.123",
            "-0,0": "0",
        },
        {"€ 5,10": "5.1", "-€3": "-3", " 52,87 EUR": "52.87", "7€": "7", "+4": "4", "−2": "-2", "007": "7"},
        {"5 EUR": ["several currencies"], "$6": ["several currencies"], "7": "7"},
        {"2,5": "2.5", "2.5": "2.5", "1,234": ["decimal_separator"], "1.234": ["decimal_separator"]},
        {"1.234.567": "1234567", "1.234": "1234", "12 34": ["not a number"], "1,2,3": ["not a number"]},
        {"5 KGS": ["not a number"], "NaN": ["not a number"], "1e999": ["not a number"], "٣": ["not a number"]},
        {"12,-": "12", "1.234,-- €": "1234", "1.234,50-": "-1234.5", "1.250": "1250", "5 Euro": "5"},
        {"CHF 12.–": "12", "12-": ["not a number"], "-1.5-": ["not a number"], "1.5.-": ["not a number"]},
        {"30 Sek": ["not a number"], "30 SEK": "30"},
        {"5%": ["not a number"], "--5": ["not a number"], "$5 EUR": ["not a number"], "-": ["not a number"]},
    ],
)
def test_numbers(cases):
    check(normalize(cases, type="number"), cases.values())


@seeded(100)
@given(
    st.lists(st.decimals(-(10**12), 10**12, places=2), min_size=1), st.sampled_from([",.", ".,", " ,", "'.", "\u202f,"])
)
def test_a_column_in_one_spelling_reads_back_equal(numbers, marks):
    spelt = [f"{number:,f}".translate(str.maketrans(",.", marks)) for number in numbers]
    assert list(map(Decimal, outcomes(normalize(spelt, type="number")))) == numbers


@seeded(200)
@given(st.lists(st.text("0123456789.,-+eE '€/:TJan\0٣", max_size=12) | st.text(max_size=5), min_size=1))
def test_any_text_is_read_or_rejected(values):
    whole = "-?(0|[1-9][0-9]*)"
    spellings = {
        "number": whole + r"(\.[0-9]*[1-9])?",
        "integer": whole,
        "date": r"\d{4}-\d\d-\d\d",
        "gtin": "[0-9]{8,14}",
    }
    for kind, spelling in spellings.items():
        for given_value, value in zip(values, outcomes(normalize(values, type=kind)), strict=True):
            assert isinstance(value, list) or re.fullmatch(spelling if given_value.strip() else "", value)


@pytest.mark.parametrize(
    "cases",
    [
        {"2024-01-31": "2024-01-31", "2024/01/31": "2024-01-31", "20240131": "2024-01-31", "1.2.2024": "2024-02-01"},
        {
            "31 Jan 2024": "2024-01-31",
            "Jan 31, 2024": "2024-01-31",
            "3. März 2024": "2024-03-03",
            "1-févr-24": "2024-02-01",
        },
        {"1/31/2024": "2024-01-31", "04/03/2024": "2024-04-03"},
        {"31.01.2024": "2024-01-31", "04/03/2024": "2024-03-04", "30.02.2024": ["not a date"]},
        {
            "1/31/2024": "2024-01-31",
            "31/1/2024": "2024-01-31",
            "04/03/2024": ["input_format"],
            "3/3/2024": "2024-03-03",
        },
        {"45000": ["not a date"], "24-01-31": ["not a date"], "2024-01-31 25:00": ["not a date"]},
    ],
)
def test_dates(cases):
    check(normalize(cases, type="date"), cases.values())


def test_dropping_a_time_other_than_midnight_gives_a_notice():
    result = normalize(
        ["2024-01-31T00:00:00", "31.01.2024 08:30", "1/31/2024 12:00:00 AM", "2024-01-31T00:00:01Z"], type="date"
    )
    check(result, ["2024-01-31"] * 4)
    assert notices(result)["time_dropped"].count == 2


def test_values_from_the_configuration_are_no_evidence():
    remembered = [{"name": "map_values", "values": {"n/a": "12.5"}}]
    result = normalize(["n/a", "", "1,234"], type="number", default="0.00", transformations=remembered)
    check(result, ["12.5", "0", ["decimal_separator"]])
    check(normalize(["n/a", "12.5", "1,234"], type="number", transformations=remembered), ["12.5", "12.5", "1234"])
    check(normalize(["", "04/03/2024"], type="date", default="31/12/2099"), ["2099-12-31", ["input_format"]])


def test_a_replacement_takes_no_evidence_from_the_suppliers_equal_value():
    remembered = [{"name": "map_values", "values": {"n/a": "1,5"}}]
    check(normalize(["n/a", "1,5", "1.250"], type="number", transformations=remembered), ["1.5", "1.5", "1250"])


def test_a_json_number_in_the_configuration_is_a_known_number():
    check(normalize(["", "2,5"], type="number", default=1.125), ["1.125", "2.5"])
    allowed = [{"name": "isin", "values": [1, "2.5"]}]
    check(normalize(["1", "2,5", "3"], type="number", decimals=2, rules=allowed), ["1.00", "2.50", ["not one of"]])


@pytest.mark.parametrize(
    "step",
    [
        {"type": "mapping", "fields": [{"name": "v", "from": "{price} EUR"}]},
        {"type": "mapping", "fields": [{"name": "v", "from": "{price}{note}"}]},
        {"type": "extraction", "fields": [{"name": "v", "from": "price", "pattern": "[0-9.,]+"}]},
        *(
            {"type": "mapping", "fields": [{"name": "v", "from": "price", "transformations": [regex]}]}
            for regex in (
                {"name": "regex", "pattern": "^", "substitution": "€"},
                {"name": "regex", "pattern": r"^1\.2", "substitution": "1,2"},
            )
        ),
    ],
)
def test_text_made_from_a_number_cell_keeps_its_decimal_mark_and_is_no_evidence(step):
    book = workbook(S=[["price", "note"], [1.234], [0.5], ["12,5"], ["3.000"]])
    result = convert(book, steps=[step, {"type": "normalization", "fields": [{"name": "v", "type": "number"}]}])
    check(result, ["1.234", "0.5", "12.5", "3000"])


def test_a_string_field_does_not_expose_a_number_cell_to_a_decimal_comma():
    steps = [{"type": "normalization", "fields": [{"name": "v", "type": kind}]} for kind in ("string", "number")]
    check(convert(workbook(S=[["v"], [1.234], ["12,5"]]), steps=steps), ["1.234", "12.5"])


def test_a_regex_can_rescue_amounts_in_several_currencies():
    bare = [{"name": "regex", "pattern": "[€$ ]", "substitution": ""}]
    check(normalize(["5 €", "$6"], type="number", transformations=bare), ["5", "6"])


def test_a_date_without_separators_must_have_all_its_digits():
    check(normalize(["01032024", "1032024"], type="date", input_format="%d%m%Y"), ["2024-03-01", ["not a date"]])


def test_input_format_settles_the_order_of_other_spellings_too():
    given = ["25/03/2024", "04/03/24"]
    check(normalize(given, type="date", input_format="%d/%m/%Y"), ["2024-03-25", "2024-03-04"])
    result = normalize([*given, "1/31/24"], type="date", input_format="%d/%m/%Y")
    check(result, ["2024-03-25", "2024-03-04", ["not a date"]])


def test_pad_invents_no_gtin_and_explains_what_excel_did():
    pad, values = [{"name": "pad", "fill": "0", "length": 13}], [" ", "0", "4,00638E+12"]
    result = normalize(values, type="gtin", transformations=pad)
    check(result, ["", "0" * 13, ["Excel"]])
    assert notices(result)["gtin_of_zeros"].count == 1
    check(normalize(values, transformations=pad), ["0" * 12 + " ", "0" * 13, ["Excel", "4,00638E+12"]])


def test_input_format_settles_the_order_and_iso_still_reads():
    check(normalize(["04/03/2024", "2024-05-06"], type="date", input_format="%m/%d/%Y"), ["2024-04-03", "2024-05-06"])


def test_gtins_of_each_length():
    good = ["73513537", "036000291452", "4006381333931", "10036016500279"]
    check(normalize([*good, "73513538", "123"], type="gtin"), [*good, ["check digit"], ["8, 12, 13 or 14"]])


@pytest.mark.parametrize(
    ("field", "cases"),
    [
        ({"type": "integer"}, {"12": "12", "1.50": "150", "3 pcs": "3"}),
        ({"type": "boolean"}, {"Yes": "true", "no.": ["yes or no"], "1 ok": "true"}),
        ({"type": "date"}, {"31.01.2024": "2024-01-31", "2024_01_31": "2024-01-31"}),
    ],
)
def test_text_transformations_skip_what_already_reads_as_the_type(field, cases):
    digits = {"name": "regex", "pattern": r"[^0-9n]", "substitution": ""}
    check(normalize(cases, transformations=[digits], **field), cases.values())


@pytest.mark.parametrize(
    ("rule", "cases"),
    [
        ({"name": "unique"}, {"a": "a", "b": "b", "a ": ["not unique", "row 2"], "": "", " ": " "}),
        ({"name": "regex", "pattern": "[A-Z]+"}, {"AB": "AB", "AB1": ["pattern"], "AB\n": ["pattern"]}),
        ({"name": "isin", "values": ["x"]}, {"x": "x", "y": ['"y"', '"x"']}),
        ({"name": "min_length", "threshold": 2}, {"éé": "éé", "é": ["shorter"]}),
        ({"name": "max_length", "threshold": 2}, {"éé": "éé", "abc": ["longer"]}),
        ({"name": "min_value", "threshold": 0.3}, {"0,3": "0,3", "0,29": ["at least"], "x": ["number"]}),
        ({"name": "max_value", "threshold": 9, "error": "Too dear"}, {"9": "9", "10": ["Too dear", '"10"']}),
        ({"name": "expression", "expression": "v * 2 < 10"}, {"4": "4", "5": ["v * 2 < 10"], "x": ["v * 2 < 10"]}),
    ],
)
def test_rules_reject_and_warnings_give_notices(rule, cases):
    check(normalize(cases, rules=[rule]), cases.values())
    warned = normalize(cases, warnings=[rule])
    check(warned, cases)
    assert notices(warned)["warning"].count == sum(isinstance(value, list) for value in cases.values())


def test_a_rejected_row_lists_all_its_reasons_and_its_supplied_values():
    fields = [
        {"name": "a", "type": "number"},
        {"name": "b", "requirement_level": "required"},
        {"name": "c", "requirement_level": "important"},
    ]
    step = {"type": "normalization", "transformations": [{"name": "capitalize"}], "fields": fields}
    result = process({"steps": [step]}, a=["x", "1"], b=[" ", "b"], c=["c", ""])
    assert result.rejected.to_pylist() == [
        {
            "_id": 0,
            "_sheet": "",
            "_row": 2,
            "a": "x",
            "b": " ",
            "c": "c",
            "_reason": 'Column "a": "X" is not a number. Column "b" is required, but empty.',
        }
    ]
    assert notices(result)["important_empty"].places == ["row 3"]


def test_a_repeat_is_rejected_even_if_its_first_row_waits_for_a_fix():
    fields = [{"name": "v", "rules": [{"name": "unique"}]}, {"name": "n", "type": "number"}]
    result = process({"steps": [{"type": "normalization", "fields": fields}]}, v=["a", "a"], n=["x", "1"])
    check(result, [["not a number"], ["not unique", "row 2"]])


def test_mapping():
    fields = [
        {"name": "id", "from": "ref"},
        {"name": "title", "from": "{A} - {b.c}"},
        {"name": "odd", "from": "size {mm}"},
        {"name": "ean", "required": False},
        {"name": "absent", "from": "PASS"},
    ]
    columns = {"Ref": ["1"], "a": ["x"], "b.c": ["y"], "size {mm}": ["5"], "title": ["old"], "rest": ["r"]}
    result = process({"steps": [{"type": "mapping", "fields": fields, "keep_unmapped": True}]}, **columns)
    assert rows(result) == [["id", "title", "odd", "ean", "title (2)", "rest"], ["1", "x - y", "5", "", "old", "r"]]
    assert {"optional_column_missing", "column_renamed"} <= notices(result).keys()


def test_a_missing_column_names_the_step_and_the_nearest():
    with pytest.raises(Refusal, match=r'Step 1: normalization.*"prize".*"price"'):
        process({"steps": [{"type": "normalization", "fields": [{"name": "prize"}]}]}, sku=["1"], price=["2"])


def test_extraction_takes_the_first_whole_word():
    fields = [{"name": "v", "from": "label", "options": ["rouge", "rouge foncé", "Bleu", '1/2"']}]
    labels = ["Vis BLEU et rouge", "Rouge Foncé", "Bleuet", "rougeâtre", 'tube 1/2"', "Шуруп rouge"]
    result = process({"steps": [{"type": "extraction", "fields": fields}]}, label=labels)
    assert outcomes(result) == ["Bleu", "rouge foncé", "", "", '1/2"', "rouge"]


def test_extraction_from_thousands_of_words():
    options = ["weiß", "M1", *(f"M{n}" for n in range(10, 5000))]
    step = {"type": "extraction", "fields": [{"name": "v", "from": "label", "options": options}]}
    result = process({"steps": [step]}, label=["Lack WEISS", "m4999 or M1", "M1", "M5000"])
    assert outcomes(result) == ["weiß", "M4999", "M1", ""]
