"""Strict validation of configuration, with each error at its JSON path."""

from __future__ import annotations

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

from pydantic import BaseModel, ConfigDict, ValidationError, model_validator

from transformations.messages.errors import ConfigError, Invalid, JsonPath, Problem
from transformations.messages.hints import suggestion
from transformations.names import quote

Model = TypeVar("Model", bound=BaseModel)

PLAIN_MESSAGES = {
    "missing": "This is required.",
    "model_type": "This must be an object, in curly braces.",
    "model_attributes_type": "This must be an object, in curly braces.",
    "dict_type": "This must be an object, in curly braces.",
    "list_type": "This must be a list, in square brackets.",
    "string_type": "This must be text, in double quotes.",
    "int_type": "This must be a whole number, without quotes.",
    "float_type": "This must be a number, without quotes.",
    "bool_type": "This must be true or false, without quotes.",
    "too_short": "This needs at least one entry.",
    "string_too_short": "This must not be empty.",
}


class Options(BaseModel):
    model_config = ConfigDict(
        strict=True, extra="forbid", frozen=True, defer_build=True, serialize_by_alias=True, allow_inf_nan=False
    )

    @model_validator(mode="before")
    @classmethod
    def _known_keys(cls, data: Any) -> Any:
        if isinstance(data, dict):
            valid = [field.alias or name for name, field in cls.model_fields.items()]
            for key, value in data.items():
                if key not in valid:
                    raise Invalid(f"Unknown key {quote(key)}. {suggestion(str(key), valid)}", str(key))
                if _has_lone_surrogate(value):
                    raise Invalid("This holds half of a character (a lone \\u surrogate).", key)
        return data


def _has_lone_surrogate(value: object) -> bool:
    if isinstance(value, str):
        return not value.isascii() and re.search("[\ud800-\udfff]", value) is not None
    if isinstance(value, dict):
        return any(isinstance(text, str) and _has_lone_surrogate(text) for pair in value.items() for text in pair)
    return isinstance(value, list) and any(_has_lone_surrogate(item) for item in value if not isinstance(item, dict))


def parse(model: type[Model], data: object, context: Mapping[str, Any] | None = None) -> Model:
    try:
        return model.model_validate(data, context=context)
    except ValidationError as error:
        # A union reports once for each of its members; the first says enough.
        problems = {problem.path: problem for problem in (_problem(e, data) for e in reversed(error.errors()))}
        raise ConfigError(reversed(problems.values())) from None


def parse_json(text: str | bytes, **hooks: Any) -> Any:
    try:
        return json.loads(text, object_pairs_hook=_without_repeats, **hooks)
    except json.JSONDecodeError as error:
        message = f"This is not valid JSON: {error.msg}, at line {error.lineno}, column {error.colno}."
    except Invalid as error:
        message = str(error)
    except (ValueError, RecursionError):
        message = "This is not valid JSON in UTF-8."
    raise ConfigError([Problem((), message)])


def _without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    found: dict[str, Any] = {}
    for key, value in pairs:
        if key in found:
            raise Invalid(f"The key {quote(key)} is given twice in one object. Keep one.")
        found[key] = value
    return found


def no_repeats(names: Iterable[str | None], *path: str) -> None:
    seen = set()
    for index, name in enumerate(names):
        if name is not None and name in seen:
            raise Invalid(f"{quote(name)} is listed twice.", *path, index)
        seen.add(name)


def _problem(error: Any, data: object) -> Problem:
    kind, details = error["type"], error.get("ctx", {})
    path = _json_path(error["loc"], data, ends_outside=kind == "missing")
    if isinstance(cause := details.get("error"), Invalid):
        return Problem((*path, *cause.path), str(cause))
    if kind in ("union_tag_invalid", "union_tag_not_found"):
        path = (*path, details["discriminator"].strip("'"))
        if "tag" not in details:
            return Problem(path, PLAIN_MESSAGES["missing"])
        return _wrong_choice(path, details["tag"], details["expected_tags"])
    if kind == "literal_error":
        return _wrong_choice(path, error["input"], details["expected"])
    return Problem(path, PLAIN_MESSAGES.get(kind) or error["msg"].replace("Input should", "This must") + ".")


def _wrong_choice(path: JsonPath, given: object, expected: str) -> Problem:
    choices = re.findall(r"'([^']*)'", expected) or [expected.lower()]
    return Problem(path, f"{quote(given)} is not allowed here. {suggestion(str(given), choices)}")


def _json_path(location: JsonPath, data: Any, *, ends_outside: bool) -> JsonPath:
    """Drops the names of union members, which pydantic mixes in with the keys."""
    path: list[str | int] = []
    for position, part in enumerate(location, 1):
        if (isinstance(data, dict) and part in data) or (isinstance(data, list) and isinstance(part, int)):
            path.append(part)
            data = data[part]  # type: ignore[index]
        elif ends_outside and position == len(location):
            path.append(part)
    return tuple(path)
