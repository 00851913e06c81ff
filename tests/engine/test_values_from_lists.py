"""Selects that take their values from a list, categories, and what people chose for unknown values."""

import json

import pytest

from tests.engine.columns import table_of
from tests.engine.helpers import convert, notices, records, refusal, rejected
from transformations import ConfigError, Plan
from transformations.table.reference import Reference
from transformations.table.rejects import stored_cause, stored_reason

COLOUR = {"list": "colours", "column": "code", "synonyms": ["de", "fr"]}


def colours():
    listed = table_of(
        code=["white", "red", "green", "cream", "black"],
        de=["weiß| reinweiß|hell", "rot", "grün", "hell|white", "schwarz, matt"],
        fr=["blanc|blanche", "rouge", "", "", ""],
    )
    return {"colours": Reference.of(listed, "4")}


def tree(**columns):
    columns = columns or {
        "code": ["el", "cable", "tool", "el-other", "tool-other"],
        "parent": ["", "el", "", "el", "tool"],
        "label": ["Electrical", "Cables", "Tools", "Other", "Other"],
        "required": ["volt", "length|Volt", "", "", ""],
        "etim": ["", "EC003248|EC000057", "", "", ""],
        "eclass": ["", "27061801", "", "", ""],
    }
    return {"tree": Reference.of(table_of(**columns))}


def normalize(**field):
    return [{"type": "normalization", "fields": [{"name": "v", **field}]}]


def selected(cells, choices=(), **field):
    steps = normalize(type="select", options_from=COLOUR, **field)
    content = "id\tv\n" + "".join(f"r{n}\t{cell}\n" for n, cell in enumerate(cells))
    return convert(content, {"separator": "\t"}, steps=steps, references=colours(), choices=list(choices))


def values(result):
    return [record["v"] for record in records(result)]


def chosen(**meanings):
    return {"list": "colours", "column": "code", "values": meanings}


def test_codes_and_synonyms_in_any_letter_case():
    cells = ["REINWEISS", " Rouge ", "GRUEN", "White", "white", ""]
    assert values(selected(cells)) == ["white", "red", "green", "white", "white", ""]


def test_a_synonym_of_two_codes_is_not_guessed():
    assert rejected(selected(["Hell"])) == {
        2: 'Column "v": "Hell" has several meanings in the list "colours": "white", "cream".'
    }


def test_several_values_are_joined_without_repeats():
    cells = ["rot; blanc;ROUGE;", "schwarz, matt", "red|white", "rot,grün"]
    assert values(selected(cells, multiple=True)) == ["red|white", "black", "red|white", "red|green"]
    assert list(rejected(selected(["rot/blanc", "rot,blanc"], multiple=True, separator="/"))) == [3]


def test_each_unknown_value_is_a_fault_of_its_own():
    found = set()
    for fault in selected(["taupe; rot; mint", "mint", "rot"], multiple=True).faults.to_pylist():
        cause, details = (
            stored_cause(fault["cause"]),
            dict(zip(json.loads(fault["cause"])[1], fault["details"], strict=True)),
        )
        assert (cause.code, cause.params["name"], cause.params["list"]) == ("unknown_value", "v", "colours")
        assert stored_reason(fault) == fault["reason"]
        found.add((fault["_id"], details["unknown"]))
    assert found == {(0, "taupe"), (0, "mint"), (1, "mint")}


def test_choices_come_before_the_list_and_later_ones_before_earlier():
    choices = [
        chosen(taupe="cream", Mint="white", hell="cream", none="", old="gone"),
        chosen(mint="green", rot="black"),
    ]
    result = selected(["TAUPE", "Mint", "hell", "none", "rot", "old", "rouge"], choices)
    assert values(result) == ["cream", "green", "cream", "", "black", "red"]
    assert list(rejected(result)) == [7]


def categorized(content, references=None, **field):
    steps = normalize(type="category", tree="tree", **field)
    return convert(content, steps=steps, references=references or tree())


def test_a_category_is_found_by_label_path_and_class():
    cells = ["CABLES", "ec000057", "27-06-18-01", "Tools > Other", "Electrical/Other", "Other"]
    result = categorized("v;volt;length\n" + "".join(f"{cell};1;1\n" for cell in cells))
    assert values(result) == ["cable", "cable", "cable", "tool-other", "el-other"]
    assert "several meanings" in rejected(result)[7]


def test_a_row_needs_the_attributes_from_above():
    result = categorized("v,volt\ncable,\ntool,\nel,230\n")
    assert rejected(result) == {
        2: 'Column "volt" is empty, but the category "cable" requires it. '
        'There is no column "length", but the category "cable" requires it.'
    }
    kept = categorized("v,volt\nel,\n", missing_attributes="notice")
    assert values(kept) == ["el"] and notices(kept)["missing_attribute"].count == 1


@pytest.mark.parametrize(
    ("code", "parent", "says"),
    [
        (["a", "b", "c"], ["b", "c", "b"], 'the parents of "b", "c" go round in a circle'),
        (["a"], ["a"], "circle"),
        (["a", "b"], ["", "x"], 'the parent of "b" is "x"'),
        (["a", "a"], ["", ""], 'the code "a" twice'),
        (["a", ""], ["", "a"], "Record 2"),
    ],
)
def test_a_broken_tree_is_refused(code, parent, says):
    steps = normalize(type="category", tree="tree")
    assert says in refusal("v,w\na,1\n", steps=steps, references=tree(code=code, parent=parent))


def test_a_plan_names_all_its_lists():
    steps = normalize(type="category", tree="tree") + normalize(type="select", options_from=COLOUR)
    assert Plan.parse({"steps": steps}).needed_lists == ["tree", "colours"]


@pytest.mark.parametrize(
    "field",
    [
        {"type": "category"},
        {"tree": "tree"},
        {"type": "select", "options": ["a"], "options_from": COLOUR},
        {"type": "select", "options": ["a"], "separator": ";"},
    ],
)
def test_options_that_do_not_go_together(field):
    with pytest.raises(ConfigError):
        Plan.parse({"steps": normalize(**field)})
