"""Wrong configuration is refused with its JSON path."""

import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded
from transformations import ConfigError, Plan
from transformations.masterdata.options import parse_transformer
from transformations.options.parsing import parse_json


def excel(**sheet):
    return {
        "formats": [
            {"name": "f", "file_type": "excel", "params": {"sheets": [{"name": "S", "columns": [None], **sheet}]}}
        ]
    }


def field(**options):
    return {"steps": [{"type": "normalization", "fields": [{"name": "v", **options}]}]}


@pytest.mark.parametrize(
    ("plan", "place", "says"),
    [
        (excel(skiprows=1), "sheets[0].skiprows", '"skip_rows"'),
        (excel(skip_rows="1"), "sheets[0].skip_rows", "whole number"),
        (excel(join={"on": ["k"], "how": "lefft"}), "sheets[0].join.how", '"left"'),
        (excel(join={"on": ["k"]}, columns=[{"name": "a"}]), "sheets[0].join.on[0]", "not among"),
        (excel(columns=[{"name": "a"}, {"name": "a"}]), "sheets[0].columns[1]", "twice"),
        (excel(columns=[{"name_from": "a"}]), "columns[0].value_from", "pivot"),
        ({"steps": [{"type": "maping"}]}, "steps[0].type", '"mapping"'),
        ({"steps": [{}]}, "steps[0].type", "required"),
        (field(type="select"), "fields[0].options", "options"),
        (field(type="date", input_format="%d/%m"), "fields[0].input_format", "year"),
        (
            field(transformations=[{"name": "pad", "fill": "00", "length": 3}]),
            "transformations[0].fill",
            "one character",
        ),
        (field(transformations=[{"name": "regex", "pattern": "("}]), "transformations[0].pattern", "regular"),
        (
            field(transformations=[{"name": "regex", "pattern": "a", "substitution": r"\1"}]),
            "[0].substitution",
            "group",
        ),
        (field(transformations=[{"name": "multiply", "factor": "1,5"}]), "transformations[0].factor", "number"),
        (field(rules=[{"name": "expression", "expression": "v +"}]), "rules[0].expression", "Expected"),
        (field(default="\ud800"), "fields[0].default", "surrogate"),
        ({"outputs": [{"name": "../x", "file_type": "csv"}]}, "outputs[0].name", "slashes"),
        (
            {"outputs": [{"name": "x", "file_type": "csv", "params": {"encoding": "rot13"}}]},
            "params.encoding",
            "encoding",
        ),
    ],
)
def test_plans(plan, place, says):
    with pytest.raises(ConfigError) as caught:
        Plan.parse(plan)
    (problem,) = caught.value.problems
    assert problem.location.endswith(place)
    assert says in problem.message


@pytest.mark.parametrize(
    ("config", "place", "says"),
    [
        ({"columns": {"artikel_id1": "x"}}, "columns.artikel_id1", '"article_id1"'),
        ({"file_name_patterns": ["%Y*.csv"]}, "file_name_patterns[0]", "combined"),
        (
            {"apply_common_functions": [{"strip": "description", "drop_column": "variants"}]},
            "apply_common_functions[0]",
            "one",
        ),
        ({"apply_common_functions": [{"strip": ["Farbe"]}]}, "apply_common_functions[0].strip", "not a column"),
        ({"apply_common_functions": [{"query": "Preis > 1"}]}, "apply_common_functions[0].query", "not a column"),
        ({"input_format": {"sheets": [{"name": "S"}]}}, "input_format.sheets[0].columns", "required"),
        ({"merge": {"how": "left"}}, "merge.on", "key"),
        ({"script": "none"}, "script", "no import script"),
        ({"script": "none", "columns": {"description": "x"}}, "columns", "only"),
    ],
)
def test_transformer_configurations(config, place, says):
    with pytest.raises(ConfigError) as caught:
        parse_transformer("articles", config)
    (problem,) = caught.value.problems
    assert (problem.location, says in problem.message) == (place, True), problem


@pytest.mark.parametrize(
    ("text", "says"), [('{"a": 1,}', "line 1"), ('{"a": 1, "a": 2}', "twice"), ("[" * 100_000, "JSON")], ids=len
)
def test_wrong_json(text, says):
    with pytest.raises(ConfigError, match=says):
        parse_json(text)


KEYS = st.sampled_from(["name", "type", "fields", "columns", "sheets", "sources", "path", "join", "query", "strip"])
VALUES = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.sampled_from(["mapping", "regex", "a", "", "description"]),
    lambda inner: st.lists(inner, max_size=2) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@seeded(300)
@given(VALUES, st.sampled_from(["excel", "csv", "xml"]))
def test_any_json_gives_a_plan_or_a_configuration_error(value, file_type):
    lists = [{"list_type": "articles", "config": config} for config in (value, {"apply_common_functions": [value]})]
    plans = [{"steps": [value]}, {"formats": [{"name": "f", "file_type": file_type, "params": value}]}]
    for plan in [*plans, *({"list_import": entry} for entry in lists)]:
        with contextlib.suppress(ConfigError):
            assert isinstance(Plan.parse(plan), Plan)


@pytest.mark.parametrize(
    ("field", "code"),
    [
        ({}, "option_required"),
        ({"name": 1}, "wrong_type"),
        ({"name": "a", "form": "b"}, "unknown_key"),
        ({"name": "a", "exceptions": [{"from": "b"}]}, "exception_for_all_files"),
        ({"name": "a", "transformations": [{"name": "round", "decimals": 99}]}, "out_of_range"),
        ({"name": "a", "transformations": [{"name": "regex", "pattern": "("}]}, "invalid_pattern"),
        ({"name": "a", "transformations": [{"name": "shout"}]}, "not_allowed"),
    ],
)
def test_a_problem_has_a_code(field, code):
    with pytest.raises(ConfigError) as caught:
        Plan.parse({"steps": [{"type": "mapping", "fields": [field]}]})
    assert [problem.message.code for problem in caught.value.problems] == [code]


def test_a_plan_can_be_dumped_as_it_was_given():
    given = field() | {"articles": {"key": ["v"]}, "outputs": [{"name": "o", "file_type": "csv", "params": {}}]}
    assert Plan.parse(given).model_dump(exclude_unset=True) == given
