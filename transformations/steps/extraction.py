"""The extraction step: adds columns that are taken out of free text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.steps import ExtractedField, ExtractionStep
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.table.table import Table
from transformations.values.choices import look_up

SHARED_LETTERS = 3


def apply_extraction(table: Table, step: ExtractionStep, context: Context) -> Table:
    for position, option in enumerate(step.fields):
        context.advance(position / len(step.fields))
        source = table.column(option.source, Message("needed_by.extraction", name=option.name))
        if option.name in table.columns:
            raise Refusal(Message("extraction_overwrites", name=option.name))
        column = Column.made_from([source], _extract(source.text, option, context))
        table = table.with_column(option.name, context.introduce(table, option.name, column))
    return table


def _extract(text: Text, option: ExtractedField, context: Context) -> Text:
    if option.pattern is not None:
        return context.matcher(option.pattern).first_match(text)
    # "weiß" in capitals is WEISS.
    spellings = {case(word.strip()) for word in option.options for case in (str, str.casefold)}
    words = _any_of({word if len(word.lower()) != len(word) else word.lower() for word in spellings}, SHARED_LETTERS)
    found = context.matcher(rf"(?:\A|\W)({words})(?:\W|\Z)", re.IGNORECASE).first_match(text)
    return look_up(found, {word: word for word in option.options}).fill_null("")


def _any_of(words: Iterable[str], shared_letters: int) -> str:
    """Grouped by their first letters, so that thousands of words cost little more than ten.

    In reverse order a word comes before its own beginning, so "rouge foncé" wins over "rouge".
    """
    ordered = sorted(words, reverse=True)
    if not shared_letters or len(ordered) == 1:
        return "|".join(map(re.escape, ordered))
    return "|".join(
        f"{re.escape(first)}(?:{_any_of((word[1:] for word in group), shared_letters - 1)})"
        for first, group in groupby(ordered, lambda word: word[:1])
    )
