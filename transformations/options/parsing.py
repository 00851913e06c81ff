"""Strict validation of configuration, with each error at its JSON path."""

from __future__ import annotations

import json
import re
from collections import Counter
from collections.abc import Iterable, Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, ValidationError, ValidationInfo, model_validator
from pydantic_core import core_schema

from transformations.messages.errors import ConfigError, Invalid, JsonPath, Problem
from transformations.messages.hints import suggestion
from transformations.messages.message import Message

Model = TypeVar("Model", bound=BaseModel)

# Each kind of error that pydantic reports, and the key of its wording.
PLAIN_MESSAGES = {
    "missing": "option_required",
    **dict.fromkeys(("model_type", "model_attributes_type", "dict_type"), "wrong_type.object"),
    **dict.fromkeys(("list_type", "tuple_type"), "wrong_type.list"),
    "string_type": "wrong_type.text",
    "int_type": "wrong_type.whole_number",
    "float_type": "wrong_type.number",
    "finite_number": "wrong_type.finite_number",
    "bool_type": "wrong_type.boolean",
    "string_pattern_mismatch": "wrong_spelling",
    "too_short": "option_empty.list",
    "string_too_short": "option_empty",
    "too_long": "option_too_long.list",
    "string_too_long": "option_too_long",
    "greater_than": "out_of_range.above",
    "greater_than_equal": "out_of_range.from",
    "less_than": "out_of_range.below",
    "less_than_equal": "out_of_range.up_to",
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
                    raise Invalid(Message("unknown_key", key=key, suggestion=suggestion(str(key), valid)), str(key))
                if _has_lone_surrogate(value):
                    raise Invalid(Message("half_a_character"), key)
        return data


class OnDemand:
    """Marks options whose validator is built when they are first given. Building all takes longer than a small file.

    Of a union, `models` has the member for each value of `by`, which is a key of its own or an earlier option.
    """

    def __init__(self, models: Mapping[str, type[Options]] | None = None, by: str = "") -> None:
        self.models, self.by = models or {}, by

    def __get_pydantic_core_schema__(self, source: Any, handler: object) -> core_schema.CoreSchema:
        is_tagged = any(self.by in model.model_fields for model in self.models.values())
        whole = cache(lambda: TypeAdapter(Annotated[source, Field(discriminator=self.by)] if is_tagged else source))

        def validate(given: Any, info: ValidationInfo) -> Any:
            holder = given if is_tagged else info.data
            name = holder.get(self.by) if isinstance(holder, dict) else None
            if isinstance(name, str) and name in self.models:
                return self.models[name].model_validate(given)
            # An earlier option that is wrong has been reported, and says nothing about this one.
            return given if self.models and not is_tagged else whole().validate_python(given)

        return core_schema.with_info_plain_validator_function(
            validate, json_schema_input_schema=core_schema.any_schema()
        )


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
        return json.loads(text, object_pairs_hook=without_repeats, **hooks)
    except json.JSONDecodeError as error:
        message = Message("invalid_json", reason=error.msg, line=error.lineno, column=error.colno)
    except Invalid as error:
        message = error.message
    except (ValueError, RecursionError):
        message = Message("invalid_json.encoding")
    raise ConfigError([Problem((), message)])


def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    if len(found := dict(pairs)) < len(pairs):
        raise Invalid(Message("listed_twice.key", key=Counter(key for key, _ in pairs).most_common(1)[0][0]))
    return found


def no_repeats(names: Iterable[str | None], *path: str) -> None:
    seen = set()
    for index, name in enumerate(names):
        if name is not None and name in seen:
            raise Invalid(Message("listed_twice", name=name), *path, index)
        seen.add(name)


def _problem(error: Any, data: object) -> Problem:
    kind, details = error["type"], error.get("ctx", {})
    path = _json_path(error["loc"], data, ends_outside=kind == "missing")
    if isinstance(cause := details.get("error"), Invalid):
        return Problem((*path, *cause.path), cause.message)
    if kind in ("union_tag_invalid", "union_tag_not_found"):
        path = (*path, details["discriminator"].strip("'"))
        if "tag" not in details:
            return Problem(path, Message("option_required"))
        return _wrong_choice(path, details["tag"], details["expected_tags"])
    if kind == "literal_error":
        return _wrong_choice(path, error["input"], details["expected"])
    if kind in PLAIN_MESSAGES:
        return Problem(path, Message(PLAIN_MESSAGES[kind], **details))
    return Problem(path, Message("wrong_type.other"))


def _wrong_choice(path: JsonPath, given: object, expected: str) -> Problem:
    choices = re.findall(r"'([^']*)'", expected) or [expected.lower()]
    return Problem(path, Message("not_allowed", given=str(given), suggestion=suggestion(str(given), choices)))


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
