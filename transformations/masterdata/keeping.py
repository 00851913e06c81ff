"""Keeps the answer to a question in a Transformer Configuration, where it is an ordinary option."""

from __future__ import annotations

from typing import Any

from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.answers import GivenAnswer
from transformations.options.delivery import Merge, ReaderParameters
from transformations.options.formats import Join
from transformations.options.keeping import with_answer


def with_list_answer(config: dict[str, Any], answer: GivenAnswer) -> dict[str, Any]:
    """A copy of the configuration's JSON with the option set. Raises Refusal if it has no place for it."""
    params = config.get("input_format")
    if answer.option in Merge.model_fields:
        if params is not None and answer.option in Join.model_fields:  # its sheets may be joined, as the files are
            config = config | {"input_format": with_answer(params, answer)}
        return _with_option(config, "merge", answer)
    if params is not None:
        return config | {"input_format": with_answer(params, answer)}
    if answer.option not in ReaderParameters.model_fields:
        raise Refusal(Message("answer_has_no_place", option=answer.option))
    return _with_option(config, "file_reader_kwargs", answer)


def _with_option(config: dict[str, Any], key: str, answer: GivenAnswer) -> dict[str, Any]:
    return config | {key: config.get(key, {}) | {answer.option: answer.value}}
