"""Boils an options model down to the few shapes that the form and the reference tables show. No Django."""

from __future__ import annotations

import json
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from pydantic import BaseModel

from imports.configuration.editor import wording

Schema = dict[str, Any]
Kind = Literal["text", "integer", "number", "boolean", "choice", "path", "list", "map", "record", "variants", "json"]
SCALAR_KINDS: dict[str, Kind] = {"string": "text", "integer": "integer", "number": "number", "boolean": "boolean"}


@dataclass(frozen=True)
class Shape:
    """What a value looks like. "json" stands for whatever has no better control, so every option can be edited."""

    kind: Kind
    nullable: bool = False
    choices: tuple[tuple[str, str], ...] = ()  # value and label
    bounds: tuple[float | None, float | None] = (None, None)
    item: Shape | None = None  # of a list or map
    needs_item: bool = False
    sides: tuple[str, ...] = ()  # the headings of a map's keys and values
    variants: tuple[Shape, ...] = ()
    # A record's:
    model: str = ""
    title: str = ""
    help: str = ""
    tag: tuple[str, str] | None = None  # the key and value that tell it from its siblings
    options: tuple[Option, ...] = ()


@dataclass(frozen=True)
class Option:
    key: str
    label: str
    noun: str  # one entry, if this is a list
    help: str
    shape: Shape
    required: bool
    default: str | None  # as JSON text, in which 2.0 stays 2.0
    tucked_away: bool
    for_types: tuple[str, ...] = ()


@cache
def shape_of(model: type[BaseModel]) -> Shape:
    schema = model.model_json_schema()
    return _shape(schema, schema.get("$defs", {}))


def _shape(schema: Schema, definitions: dict[str, Schema]) -> Shape:
    if "$ref" in schema:
        name = schema["$ref"].rpartition("/")[2]
        # Leaving the name out ends a model that contains itself.
        return _shape(definitions.get(name, {}), {key: value for key, value in definitions.items() if key != name})
    if members := schema.get("anyOf") or schema.get("oneOf"):
        shapes = [_shape(member, definitions) for member in members if member.get("type") != "null"]
        return replace(_union(shapes), nullable=len(shapes) < len(members))
    if "properties" in schema:
        return _record(schema, definitions)
    if values := [schema["const"]] if "const" in schema else schema.get("enum"):
        if not all(isinstance(value, str) for value in values):
            return Shape("json")
        return Shape("choice", choices=tuple((value, wording.choice(value)) for value in values))
    if schema.get("type") == "array":
        item = _shape(schema.get("items", {}), definitions)
        if item.kind == "text" and item.nullable:
            return Shape("path")
        return Shape("list", item=item, needs_item=bool(schema.get("minItems")))
    if isinstance(values := schema.get("additionalProperties"), dict):
        return Shape("map", item=_shape(values, definitions))
    kind = SCALAR_KINDS.get(schema.get("type", ""), "json")
    return Shape(kind, bounds=(schema.get("minimum"), schema.get("maximum")))


def _union(shapes: list[Shape]) -> Shape:
    if len(shapes) == 1:
        return shapes[0]
    if all(shape.tag for shape in shapes):
        return Shape("variants", variants=tuple(shapes))
    return Shape("number" if {shape.kind for shape in shapes} == {"integer", "number"} else "json")


def _record(schema: Schema, definitions: dict[str, Schema]) -> Shape:
    model, properties, required = schema["title"], schema["properties"], schema.get("required", [])
    tag = next(((key, part["const"]) for key, part in properties.items() if isinstance(part.get("const"), str)), None)
    settable = {key: part for key, part in properties.items() if not tag or key != tag[0]}
    options = tuple(
        Option(
            key=key,
            label=wording.label(model, key),
            noun=wording.noun(key),
            help=part.get("description", ""),
            shape=replace(_shape(part, definitions), sides=wording.SIDES.get(f"{model}.{key}", ())),
            required=key in required,
            default=json.dumps(part["default"], ensure_ascii=False) if "default" in part else None,
            tucked_away=key not in required and wording.is_tucked_away(model, key, len(settable)),
            for_types=wording.field_types(model, key),
        )
        for key, part in settable.items()
    )
    title = wording.title(model, tag[1] if tag else None)
    return Shape("record", model=model, title=title, help=schema.get("description", ""), tag=tag, options=options)
