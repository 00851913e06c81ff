"""Numbers and dates with two readings are settled by the configuration or by the file, or else SDM asks."""

import io
from decimal import Decimal

import openpyxl
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import normalize, outcomes, seeded, transformed
from tests.engine.helpers import convert, records, rejected, workbook
from transformations import Plan, Refusal
from transformations.review.remember import remember
from transformations.review.trial import read_row
from transformations.writers import rejected_xlsx


def typed(kind="number", name="price", **options):
    return {"type": "normalization", "fields": [{"name": name, "type": kind, **options}]}


def prices(result, name="price"):
    return [record[name] for record in records(result)]


def asked(result):
    return [question.id for question in result.report.questions]


def answer(option, value, part=""):
    return [{"option": option, "value": value, "part": part}]


GERMAN = "sku;kg;price\nA;2,5;1.299\nB;0,75;899\nC;1,5;12.450\n"


def test_a_question_shows_the_values_under_each_answer_and_each_settles_it():
    result = convert(GERMAN, steps=[typed()])
    (question,) = result.report.questions
    assert (prices(result), list(rejected(result)), question.code, question.count) == (
        ["899"],
        [2, 4],
        "decimal_mark",
        2,
    )
    assert {each.value: each.shows for each in question.answers} == {
        ",": ["1.299 → 1299", "12.450 → 12450"],
        ".": ["1.299 → 1.299", "12.450 → 12.450"],
    }
    assert prices(convert(GERMAN, steps=[typed()], answers=answer(question.option, ","))) == ["1299", "899", "12450"]
    kept = convert(GERMAN, {question.option: "."}, steps=[typed()])
    assert (prices(kept), asked(kept)) == (["1.299", "899", "12.45"], [])


def test_a_file_whose_rows_are_all_in_doubt_is_refused_with_the_question():
    with pytest.raises(Refusal) as caught:
        convert("sku;price\nA;1.299\n", steps=[typed()])
    assert [question.option for question in caught.value.questions] == ["decimal_separator"]


@pytest.mark.parametrize(
    ("content", "expected"),
    [
        ("sku;kg;price\nA;2.5;1.299\nB;1;5\n", ["1.299", "5"]),
        ("sku;kg;price\nA;2,5;1,299\nB;1;5\n", ["1.299", "5"]),
        ("sku,price\nA,1.299\nB,5\n", ["1.299", "5"]),
        ('sku,kg,price\nA,"2,5",1.299\nB,1,5\n', ["5"]),
        ('sku,kg,price\nA,2.5,"1,299"\nB,1,5\n', ["5"]),
        ("sku;price\nA;1.299\nB;5\n", ["5"]),
        ("Art.-Nr.;price\n4711.01;1.299\n4711.02;5\n", ["5"]),
        ("name;price\n2.5;1.299\nBolt;5\nNut;6\n", ["5", "6"]),
        ("sku;kg;m;price\nA;2.5;1,5;1.299\nB;1;1;5\n", ["5"]),
    ],
)
def test_what_the_rest_of_the_file_proves(content, expected):
    result = convert(content, steps=[typed()])
    assert (prices(result), bool(asked(result))) == (expected, "1.299" not in expected)


def test_a_number_cell_proves_nothing_even_in_a_rejected_row():
    book = workbook(S=[["sku", "kg", "price"], [None, 2.5, 2.5], ["B", 1.5, "1.299"], ["C", 1, "5"]])
    result = convert(book, steps=[typed(None, "sku", requirement_level="required"), typed()])
    assert (prices(result), asked(result)) == (["5"], ["decimal_separator"])


def test_a_columns_own_proof_outlasts_a_kept_answer():
    assert prices(convert("a;price\nA;1.299\nB;2.5\n", {"decimal_separator": ","}, steps=[typed()])) == ["1.299", "2.5"]


@seeded(60)
@given(st.lists(st.tuples(st.integers(0, 2_000_000), st.booleans()), min_size=1), st.sampled_from([",.", ".,"]))
def test_rejecting_rows_changes_no_other_row_and_no_value_is_wrong(rows, marks):
    def spelt(cents):
        return f"{Decimal(cents) / 100:,f}".translate(str.maketrans(",.", marks))

    lines = ["id;keep;price", "r;y;7", *(f"r{n};{'y' * keep};{spelt(c)}" for n, (c, keep) in enumerate(rows))]
    content, required = "\n".join(lines) + "\n", typed(None, "keep", requirement_level="required")
    whole, part = (
        {record["id"]: record["price"] for record in records(convert(content, steps=steps)) if record["keep"]}
        for steps in ([typed()], [required, typed()])
    )
    assert whole == part
    assert all(Decimal(value) * 100 == rows[int(row[1:])][0] for row, value in part.items() if row != "r")


def test_appended_sheets_are_asked_about_and_answered_apart():
    book = workbook(DE=[["sku", "price"], ["A", "2,5"], ["B", "1.234"]], UK=[["sku", "price"], ["C", "1.234"]])
    params = {"sheets": [{"name": name, "columns": [None]} for name in ("DE", "UK")]}
    result = convert(book, params, steps=[typed()])
    assert (prices(result), asked(result)) == (["2.5", "1234"], ["decimal_separator:UK"])
    answered = convert(book, params, steps=[typed()], answers=answer("decimal_separator", ".", "UK"))
    assert prices(answered) == ["2.5", "1234", "1.234"]


@pytest.mark.parametrize(
    "field",
    [
        {"transformations": [{"name": "multiply", "factor": 1}]},
        {"transformations": [{"name": "round"}]},
        {"rules": [{"name": "min_value", "threshold": 1}]},
        {"warnings": [{"name": "expression", "expression": "price > 1"}]},
        {"rules": [{"name": "expression", "expression": "price != 3 and price * 2 > 1"}]},
    ],
)
def test_whatever_needs_a_doubtful_number_asks_once(field):
    result = convert("sku;price\nA;1.250\nB;5\n", steps=[typed(None, **field)])
    assert (prices(result), asked(result), len(result.faults)) == (["5"], ["decimal_separator"], 1)


def test_amounts_in_several_currencies_do_not_pass_multiply():
    assert [type(outcome) for outcome in transformed(["5 EUR", "$6", "7"], "multiply", factor=2)] == [list, list, str]


def test_a_point_that_a_transformation_put_in_is_a_decimal_point():
    to_point = [{"name": "regex", "pattern": ",", "substitution": "."}]
    steps = [typed(None, transformations=to_point), typed()]
    assert prices(convert("sku;price\nA;1,250\n", {"decimal_separator": ","}, steps=steps)) == ["1.25"]


def test_a_configured_value_means_the_same_for_every_file():
    for proof in ("2,5", "2.5"):
        _, reasons = outcomes(normalize([proof, ""], type="number", default="1.250"))
        assert "comes from the configuration" in reasons[0]
    assert outcomes(normalize(["2.5", ""], type="number", default="1.250", decimal_separator=",")) == ["2.5", "1250"]
    assert "configuration" in outcomes(normalize(["31/01/2027", ""], type="date", default="01/02/2027"))[1][0]


def remembered(tmp_path, content, steps, value, supplied):
    first = convert(content, steps=steps)
    first.save(tmp_path)
    edits = [{"rows": [1], "step": -1, "column": "price", "value": value}]
    plan = Plan.parse({"steps": steps, "corrections": {"edits": edits, "conventions": first.report.conventions}})
    return [remember(read_row(tmp_path / "as_read.parquet", 1), plan, steps, supplied).step]


@pytest.mark.parametrize(
    ("kind", "first", "value", "later", "meant"),
    [
        ("number", "2,5", "9.999", "2.5", "9999"),
        ("number", "2,5", "9,999", "2.5", "9.999"),
        ("number", "2.5", "9.999", "2,5", "9.999"),
        ("date", "31/01/2027", "04/03/2027", "01/31/2027", "2027-03-04"),
    ],
)
def test_a_remembered_value_keeps_its_meaning(tmp_path, kind, first, value, later, meant):
    steps = remembered(tmp_path, f"sku;price\nA;{first}\nB;tbd\n", [typed(kind)], value, "tbd")
    assert prices(convert(f"sku;price\nA;{later}\nB;tbd\n", steps=steps))[1] == meant


def test_a_remembered_fix_spares_another_letter_case(tmp_path):
    steps = [typed(None, rules=[{"name": "isin", "values": ["M", "MTR"]}])]
    content = "sku;price\nA;M\nB;m\n"
    assert prices(convert(content, steps=remembered(tmp_path, content, steps, "MTR", "m"))) == ["M", "MTR"]


@pytest.mark.parametrize(
    ("options", "value", "expected"),
    [
        (["mW", "kW"], "MW", None),
        (["5 MPa"], "5 mPa", None),
        (["mW", "MW"], "mw", None),
        (["Mb"], "MB", None),
        (["mW", "MW"], "MW", "MW"),
        (["mW", "kW"], "KW", "kW"),
        (["mm", "PCE"], "MM", "mm"),
        (["MHz"], "mhz", "MHz"),
    ],
)
def test_letter_case_that_changes_a_unit_is_not_ignored(options, value, expected):
    (outcome,) = outcomes(normalize([value], type="select", options=options))
    assert (outcome if isinstance(outcome, str) else None) == expected


def test_the_order_of_day_and_month_is_asked_or_proved_by_another_column():
    content, steps = "sku;price\nA;04/03/2027\nB;2027-01-02\n", [typed("date")]
    (question,) = convert(content, steps=steps).report.questions
    assert [each.shows for each in question.answers] == [["04/03/2027 → 2027-03-04"], ["04/03/2027 → 2027-04-03"]]
    assert prices(convert(content, {question.option: "month_first"}, steps=steps))[0] == "2027-04-03"
    assert prices(convert("until;price\n12/31/2027;04/03/2027\n", steps=steps)) == ["2027-04-03"]


def test_a_stated_date_format_admits_other_separators_but_no_other_order():
    values = ["02/01/2027", "02.01.2027", "2027-01-13", "13 Jan 2027", "13/01/2027"]
    *read, reasons = outcomes(normalize(values, type="date", input_format="%m/%d/%Y"))
    assert (read, "%m/%d/%Y" in reasons[0]) == (["2027-02-01"] * 2 + ["2027-01-13"] * 2, True)


@pytest.mark.parametrize("expression", ["price < until", "price < '2027-02-15'"])
def test_dates_compare_in_any_spelling(expression):
    content = "price;until\n31.01.2027;01.02.2027\n13.03.2027;01.02.2027\n"
    result = convert(content, steps=[typed(None, rules=[{"name": "expression", "expression": expression}])])
    assert (prices(result), result.report.notices) == (["31.01.2027"], [])


def test_a_text_transformation_spares_a_number_cell_with_a_fraction():
    book, points = workbook(S=[["a", "price"], ["a", 10.5], ["b", 7]]), {"name": "regex", "pattern": r"\.|7"}
    assert prices(convert(book, steps=[typed(None, transformations=[points])])) == ["10.5", ""]
    assert prices(convert(book, steps=[typed("string", transformations=[points])])) == ["105", ""]


@pytest.mark.parametrize("value", ["9876543210987653", "-9876543210987653", "98765432109876.53", "123456789012345"])
def test_a_workbook_holds_a_long_number_exactly(value):
    result = convert(f"a,price\nA,{value}\n", steps=[typed()], outputs=[{"name": "o", "file_type": "xlsx"}])
    result.write(result.plan.outputs[0], target := io.BytesIO())
    assert openpyxl.load_workbook(target).active["B2"].value == (value if len(value) > 15 else int(value))


@pytest.mark.parametrize("coloured_cells", [0, 100])
def test_the_rejected_workbook_keeps_text_as_text(monkeypatch, coloured_cells):
    monkeypatch.setattr(rejected_xlsx, "MOST_COLOURED_CELLS", coloured_cells)
    supplied = ["=1+1", "#N/A", "a\x01b", "_x0041_", "007"]
    result = convert("a,b,c,d,e,price\n" + ",".join(supplied) + ",x\n", steps=[typed()])
    result.write_rejected(target := io.BytesIO(), as_workbook=True)
    (row,) = records(convert(target.getvalue()))
    assert [row[name] for name in ("Row", *"abcde")] == ["2", *supplied]
