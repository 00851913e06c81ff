"""The extraction step: adds columns that are taken out of free text."""

from __future__ import annotations

import re

from transformations.arrays import Text
from transformations.context import Context
from transformations.errors import Refusal
from transformations.names import quote
from transformations.options.steps import ExtractedField, ExtractionStep
from transformations.table import Column, Table
from transformations.values.patterns import first_match
from transformations.values.text import look_up


def apply_extraction(table: Table, step: ExtractionStep, context: Context) -> Table:
    for position, option in enumerate(step.fields):
        context.advance(position / len(step.fields))
        source = table.column(option.source, f"Field {quote(option.name)}")
        if option.name in table.columns:
            raise Refusal(f"Extraction would overwrite column {quote(option.name)}. Give the field another name.")
        column = Column(_extract(source.text, option)).fed_by([source])
        table = table.with_column(option.name, context.introduce(table, option.name, column))
    return table


def _extract(text: Text, option: ExtractedField) -> Text:
    if option.pattern is not None:
        return first_match(text, re.compile(option.pattern))
    # Longest first, so that "rouge foncé" wins over "rouge" at the same place.
    words = "|".join(re.escape(word.strip()) for word in sorted(option.options, key=len, reverse=True))
    found = first_match(text, re.compile(rf"(?:\A|\W)({words})(?:\W|\Z)", re.IGNORECASE))
    return look_up(found, {word: word for word in option.options}).fill_null("")
