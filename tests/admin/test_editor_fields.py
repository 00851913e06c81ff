"""What ConfigField accepts, saves and says, without a browser."""

import json

import pytest

from imports.projects.forms import StepForm


def posted(text, type="mapping", **kwargs):
    return StepForm({"type": type, "params": text, "position": 0}, **kwargs)


def multiply(factor):
    return {"transformations": [{"name": "multiply", "factor": factor}]}


@pytest.mark.parametrize(
    ("text", "saved"),
    [
        ("", {}),
        (" \r\n", {}),
        ("{}", {}),
        ('{"type": "mapping", "keep_unmapped": false}', {"keep_unmapped": False}),
        (json.dumps(multiply(2.0)), multiply(2.0)),
        (r'{"fields": [{"name": "\\u0000"}]}', {"fields": [{"name": r"\u0000"}]}),
    ],
)
def test_cleans_to_the_json_as_given(text, saved):
    form = posted(text)
    assert form.errors == {}
    assert json.dumps(form.cleaned_data["params"]) == json.dumps(saved)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"fields": [,]}', "at line 2, column 12"),
        ('{"fields": [], "fields": []}', '"fields" is given twice'),
        ('{"feilds": []}', 'Unknown key "feilds"'),
        ('{"type": "extraction"}', '"extraction" is not allowed here'),
        ('{"fields": [{"name": "a"}, {"name": 5}]}', "Field 2 > Name: This must be text"),
        ("[]", "one object"),
        ("null", "one object"),
        (r'{"fields": [{"name": "a\u0000"}]}', "NUL"),
        (r'{"\ud800": 1}', "Unknown key"),
        (json.dumps(multiply(float("nan"))), "Multiply > Multiply by"),
        pytest.param("[" * 100_000, "not valid JSON", id="deep"),
    ],
)
def test_refuses_with_cause_and_place_and_hands_the_text_back(text, message):
    form = posted(text)
    [error] = form.errors["params"]
    assert message in error
    assert form["params"].value() == text
    assert b"<config-editor" in str(form).encode()


def test_problems_reach_only_their_own_widget():
    assert posted('{"fields": [{}]}').errors
    assert 'data-problems="[]"' in str(posted("{}"))


def test_an_unknown_type_is_reported_once():
    assert list(posted('{"anything": 1}', type="other").errors) == ["type"]


def test_markup_in_the_json_stays_text():
    page = str(posted('{"</textarea><script>": 1}'))
    assert "<script>" not in page
    assert "&lt;/textarea&gt;" in page


@pytest.mark.parametrize(
    ("initial", "text", "changed"),
    [
        (None, "{}", False),
        (multiply(2.0), json.dumps(multiply(2.0), indent=4), False),
        (multiply(2), json.dumps(multiply(2.0)), True),
        ({}, "{", True),
    ],
)
def test_only_a_change_of_meaning_counts(initial, text, changed):
    assert ("params" in posted(text, initial={"params": initial}).changed_data) is changed
