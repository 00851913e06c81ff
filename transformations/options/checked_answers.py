"""Checks an answer against the declaration of the option that it sets."""

from __future__ import annotations

import json
from typing import Annotated, Any

from pydantic import create_model

from transformations.messages.errors import ConfigError, Invalid
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.options.answers import GivenAnswer
from transformations.options.delivery import Merge, ReaderParameters
from transformations.options.file_types import FORMAT_PARAMS
from transformations.options.formats import Sheet
from transformations.options.parsing import Options, parse
from transformations.options.steps import NormalizedField

MODELS: dict[str, tuple[type[Options], ...]] = {
    "format": (Merge, Sheet, *FORMAT_PARAMS.values(), ReaderParameters),
    "field": (NormalizedField,),
}
DECLARED = {
    scope: {name: field for model in models for name, field in model.model_fields.items()}
    for scope, models in MODELS.items()
}


def checked_answer(answer: GivenAnswer) -> GivenAnswer:
    options = DECLARED[answer.scope]
    if (field := options.get(answer.option)) is None:
        hint = suggestion(answer.option, options)
        raise Invalid(Message("unknown_answer", option=answer.option, suggestion=hint), "option")
    declared: Any = Annotated[field.annotation, field]
    model = create_model("Answer", __base__=Options, value=declared)
    try:
        return answer.model_copy(update=dict(parse(model, {"value": answer.value})))
    except ConfigError as error:
        given = answer.value if isinstance(answer.value, str) else json.dumps(answer.value, default=str)
        message = Message("wrong_answer", value=given, option=answer.option, problem=error.problems[0].message)
        raise Invalid(message, "value") from None


def answer_to(question_id: str, value: Any) -> dict[str, Any]:
    """An answer as a plan has it. A question's id is its option, and after a colon its sheet, file or field."""
    option, _, part = question_id.partition(":")
    scope = "format" if option in DECLARED["format"] or not part else "field"
    return {"option": option, "value": value, "part": part, "scope": scope}
