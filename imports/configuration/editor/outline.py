"""A configuration in the form's words: as an outline to read, and as the way to one of its faults."""

from __future__ import annotations

import json
import re
from dataclasses import dataclass, field
from typing import Any

from django.template.loader import render_to_string
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from pydantic import BaseModel

from imports.configuration.editor.shapes import Option, Shape
from imports.configuration.editor.translating import local_shape_of
from transformations.messages.errors import JsonPath, Problem
from transformations.messages.message import Message

ANYTHING = Shape("json")
TWO_NUMBERS = re.compile(r"\s*([+-]?[1-9]\d{0,2})[.,](\d{3})\s*")


@dataclass
class Line:
    label: str
    value: str = ""
    below: list[Line] = field(default_factory=list)


def outline(model: type[BaseModel], data: Any) -> str:
    """As HTML, for someone who may not change it."""
    return render_to_string("editor/outline.html", {"lines": _lines(local_shape_of(model), data), "is_whole": True})


def in_form_words(problem: Problem, model: type[BaseModel], data: Any) -> tuple[str, Problem]:
    """Where the form has the fault, such as "Field price > Multiply > Multiply by", and what to say there."""
    words, shape, value = _way(local_shape_of(model), data, problem.path)
    if shape.kind in ("number", "integer") and isinstance(value, str):
        if found := TWO_NUMBERS.fullmatch(value):
            small = f"{found[1]}.{found[2]}"
            small = small.rstrip("0").rstrip(".") if small.endswith("0") else small
            message = Message("typed_number.in_doubt", value=value, large=found[1] + found[2], small=small)
            problem = Problem(problem.path, message)
        elif not value.strip().replace(".", "").isdecimal():  # or it only lacks the engine's word about quotes
            problem = Problem(problem.path, Message("typed_number", value=value))
    return " > ".join(words), problem


def _way(shape: Shape, value: Any, path: JsonPath) -> tuple[list[str], Shape, Any]:
    """Follows a path as far as the form has controls."""
    words: list[str] = []
    option = None
    for step in path:
        if shape.kind == "list" and shape.item and option and isinstance(value, list) and isinstance(step, int):
            value = value[step]
            shape = _chosen(shape.item, value)
            words[-1] = _entry_name(option, shape, value, step)
        elif shape.kind == "map" and shape.item and isinstance(value, dict):
            shape, value = shape.item, value.get(step)
            words.append(str(step))
        elif option := next((each for each in shape.options if each.key == step), None):
            shape, value = option.shape, value.get(step) if isinstance(value, dict) else None
            words.append(option.label)
        else:
            break
    return words, shape, value


def _chosen(shape: Shape, value: Any) -> Shape:
    given = value.items() if isinstance(value, dict) else ()
    return next((variant for variant in shape.variants if variant.tag in given), shape)


def _own_name(shape: Shape, value: Any) -> str:
    name = value.get("name") if isinstance(value, dict) and shape.kind == "record" and not shape.tag else None
    return name.strip() if isinstance(name, str) else ""


def _entry_name(option: Option, shape: Shape, value: Any, position: int) -> str:
    if shape.tag:
        return shape.title
    entry = f"{capfirst(option.noun)} {_own_name(shape, value) or position + 1}"
    return entry if shape.kind in ("record", "variants") else f"{option.label} > {entry}"


def _lines(shape: Shape, data: Any, leave_out: str = "") -> list[Line]:
    given = data if isinstance(data, dict) else {}
    lines: list[Line] = []
    for option in shape.options:
        value, inner = given.get(option.key), option.shape
        if value in (None, [], {}) or option.key == leave_out:
            continue
        if inner.kind == "list" and inner.item and inner.item.kind in ("record", "variants"):
            lines += [_entry(option, _chosen(inner.item, entry), entry, n) for n, entry in enumerate(value)]
        elif inner.kind == "record":
            lines.append(Line(option.label, below=_lines(inner, value)))
        elif isinstance(value, dict):
            lines.append(Line(option.label, below=[Line(key, as_text(own)) for key, own in value.items()]))
        else:
            lines.append(Line(option.label, as_text(value, inner)))
    return lines


def _entry(option: Option, shape: Shape, value: Any, position: int) -> Line:
    if value is None:
        return Line(_("All other columns"))
    below = _lines(shape, value, leave_out="name" if _own_name(shape, value) else "")
    return Line(_entry_name(option, shape, value, position), below=below)


def as_text(value: Any, shape: Shape = ANYTHING) -> str:
    if isinstance(value, bool):
        return _("Yes") if value else _("No")
    if isinstance(value, list) and shape.kind == "path":
        return "/".join(tag or "*" for tag in value).replace("//", "/")
    if isinstance(value, list) and shape.item:
        return ", ".join(as_text(each, shape.item) for each in value)
    if isinstance(value, str) and value == value.strip() != "":
        return dict(shape.choices).get(value, value)
    return json.dumps(value, ensure_ascii=False)
