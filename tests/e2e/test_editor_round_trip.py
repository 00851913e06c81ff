"""Seeded properties of the editor: any configuration comes out of the form as it went in, and JSON is read as JSON."""

import json
import random

import pytest

from tests.e2e.editing import Editor, exactly, open_format_page, open_step_page
from transformations.options.file_types import FORMAT_PARAMS
from transformations.options.outputs import OUTPUT_PARAMS
from transformations.options.steps import STEP_TYPES

pytestmark = pytest.mark.long

TEXTS = [
    "",
    " ",
    "\t",
    "a\nb",
    "\r\n",
    " a ",
    "0",
    "2.0",
    "null",
    "\\1",
    '"',
    "§",
    "é😀",
    "<b>",
    "__proto__",
    "(unset)",
]
TAGS = [None, "A", "..", "@id", "B[@unit='m/s']", 'C[D="it\'s/"]', "E[not(@a)]"]
SCALARS = {"string": TEXTS, "boolean": [True, False], "null": [None], "integer": [0, 1, 13, 10**20 + 1]}
SCALARS["number"] = [2.0, 0.1, -0.0, 1e-7, 1e18]

# Types into one input of the drawn form and takes it back, so that the JSON is the form's own work.
THROUGH_THE_FORM = """(editor, texts) => texts.map((text, seed) => {
    editor.json = text;
    if (!editor.open("form")) return editor.querySelector("[role=status]").textContent;
    const inputs = editor.querySelectorAll("input[type=text]");
    const input = inputs[seed % inputs.length];
    if (!input) return null;
    const type = (value) => {
        Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, "value").set.call(input, value);
        input.dispatchEvent(new Event("input", { bubbles: true }));
    };
    const shown = input.value;
    type(`${shown}1`);
    if (editor.json === text) return "The edit did not arrive.";
    type(shown);
    return editor.json;
})"""


def invent(schema, definitions, chance):
    """A value of the right form. It comes from pydantic's schema, not the editor's, so a forgotten option shows."""
    if "$ref" in schema:
        return invent(definitions[schema["$ref"].rpartition("/")[2]], definitions, chance)
    if "default" in schema and chance.random() < 0.2:
        return schema["default"]
    if members := schema.get("anyOf") or schema.get("oneOf"):
        return invent(chance.choice(members), definitions, chance)
    if "const" in schema or "enum" in schema:
        return chance.choice(schema.get("enum") or [schema["const"]])
    if "properties" in schema:
        keys = [key for key in schema["properties"] if key in schema.get("required", []) or chance.random() < 0.6]
        return {key: invent(schema["properties"][key], definitions, chance) for key in keys}
    if schema["type"] == "object":
        return {key: chance.choice(TEXTS) for key in chance.sample(TEXTS, chance.randrange(4))}
    if schema["type"] != "array":
        return chance.choice(SCALARS[schema["type"]])
    if {"type": "string"} in schema["items"].get("anyOf", []):
        return ["/"] * chance.randrange(2) + chance.choices(TAGS, k=chance.randint(1, 3))
    return [invent(schema["items"], definitions, chance) for _ in range(chance.randrange(3))]


@pytest.mark.parametrize("kind", ["inputformat", "outputformat", "step"])
def test_any_configuration_survives_the_form(page, kind):
    if kind == "step":
        open_step_page(page, name="Unsaved")
        page.locator(".add-row a").click()
    else:
        open_format_page(page, name="Unsaved", kind=kind)
    editor = Editor(page)
    for type_name, model in {"inputformat": FORMAT_PARAMS, "outputformat": OUTPUT_PARAMS, "step": STEP_TYPES}[
        kind
    ].items():
        chance, schema = random.Random(type_name), model.model_json_schema()
        for told_by_the_type_field in ("type", "standard"):
            schema["properties"].pop(told_by_the_type_field, None)
        given = [invent(schema, schema.get("$defs"), chance) for _ in range(60)]
        editor.choose(type_name)
        results = editor.element.evaluate(THROUGH_THE_FORM, [json.dumps(value) for value in given])
        edited = [(value, text) for value, text in zip(given, results, strict=True) if text is not None]
        assert len(edited) >= 10
        for value, text in edited:
            assert text.startswith("{"), (text, value)
            assert exactly(json.loads(text)) == exactly(value)


def test_the_editors_parser_agrees_with_pythons(page):
    chance = random.Random(1)
    sample = json.dumps({"a": [1, -2.0, 1e-7, True, None, {}, []], "b\n": {"c": 'é\\"😀'}})
    texts = [sample]
    for _ in range(2000):
        cut = chance.randrange(len(sample))
        texts.append(sample[:cut] + chance.choice(["", *'{}[],:"\\ \n\t0.e-u/']) + sample[cut + chance.randrange(3) :])
    open_format_page(page, name="Unsaved")
    results = page.evaluate(
        """async (texts) => {
            const { CannotShow, format, parse } = await import("/static/editor/exact-json.js");
            return texts.map((text) => {
                try { return format(parse(text)); }
                catch (error) { if (error instanceof CannotShow) return null; throw error; }
            });
        }""",
        texts,
    )
    for text, result in zip(texts, results, strict=True):
        try:
            expected = exactly(json.loads(text))
        except ValueError:
            expected = None
        assert (result and exactly(json.loads(result))) == expected, text
