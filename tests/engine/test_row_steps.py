"""The compute, filter, deduplicate and lookup steps."""

from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import outcomes, process, seeded, table_of
from tests.engine.helpers import convert, notices, records, refusal, rejected, rows
from transformations import ConfigError, InputFile, Plan, Refusal, read_reference, run
from transformations.expressions.parser import parse_expression
from transformations.expressions.tokens import spelt_name, spelt_text
from transformations.options.steps import STEP_TYPES
from transformations.review.explain import explain_row
from transformations.review.remember import remember
from transformations.review.trial import try_row
from transformations.review.walkthrough import Walkthrough
from transformations.steps.kinds import KINDS, Needs, needs
from transformations.table import parquet
from transformations.table.reference import Reference

PRICES = "sku;list;per;group\nA;17,50;100;R1\nB;8,00;1; R2 \nC;5,00;1;R9\n"


def compute(**expressions):
    return {"type": "compute", "fields": [{"name": name, "expression": text} for name, text in expressions.items()]}


def lookup(**options):
    return {"type": "lookup", "list": "discounts", "on": {"group": "code"}, "take": ["percent"], **options}


def discounts(code=("R1", "R2"), percent=("40", "12.5"), **others):
    return {"discounts": Reference.of(table_of(code=code, percent=percent, **others), "3")}


def column(result, name):
    return [record[name] for record in records(result)]


NET = [lookup(), compute(net="list * (100 - percent) / 100 / per")]


def test_each_field_sees_those_before_it():
    result = convert(
        PRICES, steps=[{**compute(LIST="list / per", label="sku + ': ' + list"), "drop": ["Per", "group"]}]
    )
    assert rows(result)[:2] == [["sku", "list", "label"], ["A", "0.175", "A: 0.175"]]


def test_a_row_has_the_reasons_of_all_fields():
    reason = rejected(convert("a,b\nx,0\n1,2\n", steps=[compute(c="a * 2", d="1 / b")]))[2]
    assert '"x"' in reason and "zero" in reason


@pytest.mark.parametrize(
    ("expression", "expected"),
    [("v / 3 * 3", "9876543210987653"), ("v / 100 / 8", "12345679013734.56625"), ("1 / 3 / 2", "0.166666666666667")],
)
def test_a_division_is_exact_where_it_can_be(expression, expected):
    assert outcomes(process({"steps": [compute(v=expression)]}, v=["9876543210987653"])) == [expected]


@seeded(60)
@given(
    st.lists(
        st.tuples(st.integers(-9999, 9999), st.sampled_from(["0.25", "3", "-8", "1000", "7.5", "0.0001"])), min_size=1
    )
)
def test_a_quotient_has_at_least_fifteen_right_digits(pairs):
    result = process({"steps": [compute(v="a / b")]}, a=[str(a) for a, _ in pairs], b=[b for _, b in pairs])
    for (a, b), value in zip(pairs, outcomes(result), strict=True):
        assert abs(Decimal(value) - a / Decimal(b)) <= abs(a / Decimal(b)) * Decimal("1e-14")


@seeded(100)
@given(st.text("a `'\\\"1\nif", min_size=1))
def test_any_name_and_text_can_be_spelt(text):
    assert [node.value for node in parse_expression(f"{spelt_name(text)} == {spelt_text(text)}").children] == [text] * 2


def test_a_filter_rejects_what_it_cannot_judge():
    result = convert("sku,p\nA,1\nB,x\nC,9\n", steps=[{"type": "filter", "keep": "p * 2 > 6"}])
    assert (column(result, "sku"), list(rejected(result)), result.report.rows.filtered) == (["C"], [3], 1)


def test_deduplicate():
    content = "sku,p\nA,1\nA,1\n A,2\n,3\n,3\n"
    result = convert(content, steps=[{"type": "deduplicate", "columns": ["SKU"]}])
    assert column(result, "p") == ["1", "3", "3"]
    assert rejected(result) == {4: 'Column "sku": " A" repeats row 2, with other values.'}
    assert not rejected(convert(content, steps=[{"type": "deduplicate", "columns": ["sku"], "differing": "drop"}]))


def test_net_prices_from_a_stored_list(tmp_path):
    parquet.write_table(table_of(Code=["R2", "R1", "R1"], percent=["12.5", "40", "40"]), tmp_path / "version")
    result = convert(PRICES, steps=NET, references={"discounts": Reference.stored(tmp_path / "version", "3")})
    assert column(result, "net") == ["0.105", "7"]
    assert rejected(result) == {4: 'Column "group": "R9" is not in the list "discounts".'}
    assert "percent" not in result.rejected.column_names  # the supplier gets these rows back


KEYS = st.tuples(st.sampled_from(["a", " a", "A", ""]), st.sampled_from(["1", "01", ""]))


@seeded(80)
@given(st.lists(KEYS, min_size=1, max_size=6), st.lists(st.tuples(KEYS, st.sampled_from("xy")), max_size=6))
def test_a_lookup_equals_a_dictionary(keys, listed):
    known = {}
    for (a, b), value in listed:
        known.setdefault((a.strip(), b), set()).add(value)
    known.pop(("", ""), None)
    reference = table_of(a=[k[0] for k, _ in listed], b=[k[1] for k, _ in listed], v=[v for _, v in listed])
    result = convert(
        "id,a,b\n" + "".join(f"r,{a},{b}\n" for a, b in keys),
        steps=[lookup(on={"a": "a", "b": "b"}, take=["v"], missing="empty")],
        references={"discounts": Reference.of(reference)},
    )
    expected = [known.get((a.strip(), b), {""}) for a, b in keys]
    assert [value if isinstance(value, str) else None for value in outcomes(result)] == [
        min(values) if len(values) == 1 else None for values in expected
    ]


@pytest.mark.parametrize(
    ("options", "kept"),
    [({"missing": "drop"}, "AB"), ({"missing": "empty"}, "ABC"), ({"missing": "empty", "found": "drop"}, "C")],
)
def test_a_lookup_can_filter(options, kept):
    assert column(convert(PRICES, steps=[lookup(**options)], references=discounts()), "sku") == list(kept)


def test_a_lookup_names_what_is_missing_and_overwrites_nothing():
    with pytest.raises(ConfigError, match="discounts"):
        convert(PRICES, steps=NET)
    assert '"percent"' in refusal(PRICES, steps=[lookup(take=["percnt"])], references=discounts())
    assert "overwrite" in refusal(PRICES, steps=[lookup(), lookup()], references=discounts())
    assert Plan.parse({"steps": [*NET, lookup()]}).needed_lists == ["discounts"]


@pytest.mark.parametrize("price", ["1,5", "1.5"])
@pytest.mark.parametrize(
    ("listed", "others", "expected"),
    [
        (["1.125", "7"], {}, None),
        (["1.125", "2.5"], {}, "1.125"),
        (["2,5", "7"], {}, "2.5"),
        (["1.125", "2,5"], {}, "1125"),
        (["1,125", "2,5"], {}, "1.125"),
        (["1,125", "2.5"], {}, "1125"),
        (["1,125", "7"], {"weight": ["0,5", "1"]}, "1.125"),
        (["1,125", "7"], {}, None),
        (["1.125", "7"], {"weight": ["0,5", "1"]}, None),
    ],
)
def test_a_lists_numbers_keep_their_own_meaning(price, listed, others, expected):
    steps = [lookup(), compute(v="coalesce(price, percent) * 1")]
    result = convert(f"group;price\nR1;\nR2;{price}\n", steps=steps, references=discounts(percent=listed, **others))
    value = outcomes(result)[0]
    assert (value if isinstance(value, str) else None) == expected


def test_a_lists_numbers_prove_nothing_about_the_delivery():
    steps = [lookup(), compute(v="coalesce(price, percent) * 1")]
    result = convert("group;price\nR1;1.299\nR2;\n", steps=steps, references=discounts())
    assert [question.option for question in result.report.questions] == ["decimal_separator"]


def test_an_unknown_group_is_corrected_tried_and_remembered():
    steps = [{"type": "normalization", "fields": [{"name": "group"}]}, *NET]
    first = convert(PRICES, steps=steps, references=discounts())
    (fault,) = first.faults.to_pylist()
    edit = {"rows": [fault["_id"]], "step": fault["step"], "column": fault["column"], "value": "R1"}
    plan = {"steps": steps, "corrections": {"edits": [edit], "conventions": first.report.conventions}}
    trial = try_row(first.rejected_as_read, Plan.parse(plan), discounts())
    assert (trial.values["net"], trial.compares_rows) == ("3", False)
    assert column(convert(PRICES, **plan, references=discounts()), "net")[2] == "3"
    kept = remember(first.rejected_as_read, Plan.parse(plan), steps, "R9", discounts())
    assert column(convert(PRICES, steps=[kept.step, *NET], references=discounts()), "net")[2] == "3"


def test_a_row_is_tried_with_the_format_that_read_it():
    field = {"name": "p", "exceptions": [{"format": "test", "from": "net"}]}
    steps = [{"type": "mapping", "fields": [field]}, compute(p="p * 2")]
    first = convert("p,net\n1,x\n", {"separator": ","}, steps=steps)
    edit = {"rows": [0], "step": -1, "column": "net", "value": "4"}
    plan = Plan.parse({"steps": steps, "corrections": {"edits": [edit], "conventions": first.report.conventions}})
    assert try_row(first.rejected_as_read, plan).values == {"p": "8"}


def test_a_dry_run_shows_what_each_step_made_from_what(tmp_path):
    (tmp_path / "in.csv").write_text(PRICES)
    shown = Walkthrough()
    run([InputFile(tmp_path / "in.csv")], Plan.parse({"steps": NET}), references=discounts(), observe=shown.observe)
    (percent,), (net,) = (stage["columns"] for stage in shown.stages[1:])
    assert (percent["from"], percent["after"], net["from"]) == (["group"], ["40", "12.5"], ["list", "percent", "per"])


def test_a_computed_value_is_corrected_where_it_was_computed():
    rule = {"name": "max_value", "threshold": 10}
    steps = [compute(p="p * 2"), {"type": "normalization", "fields": [{"name": "p", "rules": [rule]}]}]
    (fault,) = convert("sku,p\nA,9\n", steps=steps).faults.to_pylist()
    assert (fault["step"], fault["value"]) == (0, "18")
    fixed = convert(
        "sku,p\nA,9\n", steps=steps, corrections={"edits": [{"rows": [0], "step": 0, "column": "p", "value": "8"}]}
    )
    assert column(fixed, "p") == ["8"] and "corrected" in notices(fixed)


def test_an_explanation_names_the_list_its_version_and_the_record(tmp_path):
    (tmp_path / "in.csv").write_text(PRICES)
    plan = Plan.parse({"steps": [{"type": "filter", "keep": "sku != 'A'"}, *NET]})
    explained = explain_row([InputFile(tmp_path / "in.csv")], plan, 1, references=discounts())
    assert explained["net"]["lookups"] == [
        {"list": "discounts", "version": "3", "record": 2, "key": {"code": "R2"}, "column": "percent", "value": "12.5"}
    ]
    assert {source["column"] for source in explained["net"]["sources"]} == {"list", "group", "per"}
    assert explained["sku"]["lookups"] == []


def test_a_list_file_with_an_unreadable_row_is_refused(tmp_path):
    (tmp_path / "list.csv").write_text("code,percent\nR1,40\nR2,12,5\nR3,1\n")
    with pytest.raises(Refusal, match=r"list\.csv.*row 3"):
        read_reference(InputFile(tmp_path / "list.csv"))


@pytest.mark.parametrize(
    ("step", "needed"),
    [
        (lookup(), Needs.ROW),
        (compute(a="b * 2"), Needs.EVIDENCE),
        (compute(a="'n' + row_number()"), Needs.KEY),
        ({"type": "deduplicate"}, Needs.KEY),
        ({"type": "normalization", "fields": [{"name": "a", "rules": [{"name": "unique"}]}]}, Needs.KEY),
    ],
)
def test_each_step_declares_what_it_needs(step, needed):
    assert needs(*Plan.parse({"steps": [step]}).stages) == needed
    assert set(STEP_TYPES.values()) <= KINDS.keys()
    assert all(callable(kind.apply) for kind in KINDS.values())


@pytest.mark.parametrize("expression", ["a * 1,19", "round(a * 1,15)", "round(a * 0,9, 2)", "coalesce(a, 7,5)"])
def test_a_decimal_comma_is_never_read_as_two_values(expression):
    with pytest.raises(ConfigError, match="with a point"):
        Plan.parse({"steps": [{"type": "compute", "fields": [{"name": "b", "expression": expression}]}]})


def test_a_comma_without_a_space_still_parts_what_can_only_be_two_values():
    steps = [
        {"type": "filter", "keep": "a in [1,5]"},
        {"type": "compute", "fields": [{"name": "b", "expression": "round(a/3,2)"}]},
    ]
    assert column(convert("a,c\n5,x\n1.5,y\n", steps=steps), "b") == ["1.67"]


def test_a_format_that_did_not_read_the_file_compares_no_rows():
    other = {
        "name": "Other",
        "file_type": "csv",
        "params": {"columns": [{"name": "ean"}, None], "unique_columns": ["ean"]},
    }
    steps = [{"type": "normalization", "fields": [{"name": "price", "type": "number"}]}]
    for header, compares_rows in (("sku", False), ("ean", True)):
        first = convert(f"{header},price\n1,ask\n", formats=[other], steps=steps)
        plan = {"formats": [other], "steps": steps, "corrections": {"conventions": first.report.conventions}}
        assert try_row(first.rejected_as_read, Plan.parse(plan)).compares_rows == compares_rows
