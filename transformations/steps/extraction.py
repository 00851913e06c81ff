"""The extraction step: adds columns that are taken out of free text."""

from __future__ import annotations

import re
from collections.abc import Iterable
from itertools import groupby

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.from_lists import OptionsFrom
from transformations.options.steps import ExtractedField, ExtractionStep
from transformations.options.units import Unit, unit_named
from transformations.steps.field_choices import vocabulary_for, with_records
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column, Writer
from transformations.table.table import Table
from transformations.values.choices import look_up
from transformations.values.measures_in_text import find_measures
from transformations.values.words_in_text import WordFinder

SHARED_LETTERS = 3


def apply_extraction(table: Table, step: ExtractionStep, context: Context) -> Table:
    for position, option in enumerate(step.fields):
        context.advance(position / len(step.fields))
        source = table.column(option.source, Message("needed_by.extraction", name=option.name))
        if option.name in table.columns:
            raise Refusal(Message("extraction_overwrites", name=option.name))
        if option.unit:
            column = _measures(table, source, option, unit_named(option.unit), context)
        elif option.options_from:
            column = _listed(table, source, option.name, option.options_from, context)
        else:
            column = Column.made_from([source], _extract(source.text, option, context))
        table = table.with_column(option.name, context.introduce(table, option.name, column))
    return table


def _measures(table: Table, source: Column, option: ExtractedField, unit: Unit, context: Context) -> Column:
    numbers, unclear = find_measures(source.text, unit, option.position, option.decimal_separator)
    context.tell(Message("not_extracted", name=option.name), table, unclear, source.text)
    found = arrays.filled(numbers)
    column = Column(numbers, found, is_absent=source.is_absent, type="number").fed_by([source])
    return column.written_by(Writer.CALCULATION, found)


def _listed(table: Table, source: Column, name: str, listed: OptionsFrom, context: Context) -> Column:
    vocabulary = vocabulary_for(listed, context)
    finder = context.reference(listed.list_name).built(("words", vocabulary), lambda: WordFinder(vocabulary))
    values, several = finder.find(source.text)
    context.tell(Message("not_extracted.several", name=name), table, several, source.text)
    column = Column(values, is_absent=source.is_absent).fed_by([source]).written_by(Writer.USER, arrays.filled(values))
    return with_records(column, table, listed, context)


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
