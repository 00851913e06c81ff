"""Column expressions: Name, {A} {B}, 'text', PASS, or nothing."""

from __future__ import annotations

import re
from dataclasses import dataclass
from typing import Literal

from transformations.messages.errors import Invalid
from transformations.messages.message import Message

PLACEHOLDER = re.compile(r"\{([^{}]*)\}")


@dataclass(frozen=True)
class ColumnSource:
    kind: Literal["column", "template", "text", "pass", "nothing"]
    columns: tuple[str, ...] = ()
    texts: tuple[str, ...] = ()  # in a template, the texts before, between and after the columns


def parse_column_expression(expression: str) -> ColumnSource:
    text = expression.strip()
    if not text:
        return ColumnSource("nothing")
    if text == "PASS":
        return ColumnSource("pass")
    if len(text) > 1 and text[0] == text[-1] == "'":
        return ColumnSource("text", texts=(text[1:-1],))
    pieces = PLACEHOLDER.split(text)
    if len(pieces) == 1:
        return ColumnSource("column", (text,))
    if not all(name.strip() for name in pieces[1::2]):
        raise Invalid(Message("expression.empty_braces", text=text))
    return ColumnSource("template", tuple(pieces[1::2]), tuple(pieces[::2]))
