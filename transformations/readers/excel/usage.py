"""Which of a sheet's columns the run uses, so that a doubt in another costs no row."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass

from transformations.context import Context
from transformations.names import fold
from transformations.options.formats import Sheet
from transformations.options.parsing import Options
from transformations.options.steps import MappingStep
from transformations.readers.cell_parts import part_name, sources_of
from transformations.table.table import Table


@dataclass(frozen=True)
class Usage:
    named: set[str]  # by the format or a step
    used: set[str]  # those too that only pass through
    with_currency: set[str]  # those that get a column for their currencies if these differ, and stay plain

    @classmethod
    def of(cls, table: Table, option: Sheet, context: Context) -> Usage:
        listed = set(sources_of(table, option.columns, "value"))
        others = set(table.columns) - listed if None in option.columns else set()
        if any(entry and entry.name_from for entry in option.columns):
            return cls(listed, set(table.columns), set())
        if not (steps := [stage.step for stage in context.stages or () if isinstance(stage.step, Options)]):
            return cls(listed, listed | others, others if context.stages == [] else set())
        # A name may stand inside a template or an expression, so any mention counts.
        words = "\0".join(map(fold, _texts([step.model_dump(exclude_defaults=True) for step in steps])))
        named = listed | {name for name in others if fold(name) in words}
        # Where several sheets or files are read, any column may be the key that joins them.
        drops_others = (
            len(context.readings) == 1
            and isinstance(first := steps[0], MappingStep)
            and first.fields
            and not first.keep_unmapped
        )
        with_currency = {name for name in others if fold(part_name(name, "currency")) in words}
        return cls(named, named if drops_others else named | others, with_currency)


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, list | dict):
        for entry in value.values() if isinstance(value, dict) else value:
            yield from _texts(entry)
