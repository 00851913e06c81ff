"""Answers to a file's questions, which hold for one run until they are kept as options."""

from __future__ import annotations

from typing import Any, Literal

from transformations.options.parsing import Options


class GivenAnswer(Options):
    """A value for the option that a question names."""

    option: str
    value: Any
    scope: Literal["format", "field"] = "format"
    part: str = ""
