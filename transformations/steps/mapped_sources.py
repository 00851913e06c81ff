"""Which source a mapped field has in one file, and whether the file may lack it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from pathlib import PurePath

from transformations.context import Context
from transformations.dates_in_names import is_dated, same_but_for_date, without_date
from transformations.expressions.column import ColumnSource, parse_column_expression
from transformations.messages.message import Message
from transformations.names import Names, fold
from transformations.options.steps import FieldException, MappedField, MappingStep
from transformations.options.transformations import Transformation
from transformations.table.table import Table
from transformations.values.meanings import is_key_or_price

LACKING = "lacking"  # among a report's conventions, so that a row that is tried alone may lack the same columns


def for_file(field: MappedField, input_format: str | None, names: Names) -> tuple[MappedField, list[Transformation]]:
    """The field as it holds for one file, and the transformations that only such files get."""
    for exception in field.exceptions:
        if exception.holds_for(input_format, names):
            source = {} if exception.source is None else {"source": exception.source, "aliases": []}
            needs = {"required": exception.required, "needs_values": exception.needs_values or field.needs_values}
            return field.model_copy(update=needs | source), exception.transformations
    return field, []


def source_of(option: MappedField, names: Names) -> ColumnSource | None:
    """None leaves the field out. A single column comes with all of its names that the file has, the preferred first."""
    source = ColumnSource("column", (option.name,)) if option.source is None else parse_column_expression(option.source)
    if source.kind == "template" and option.source and names.find(option.source):
        source = ColumnSource("column", (option.source,))  # a name may hold braces
    if source.kind not in ("column", "pass"):
        return None if source.kind == "nothing" else source
    spellings = [*(source.columns or [option.name]), *option.aliases]
    present = tuple(dict.fromkeys(filter(None, map(names.find, spellings))))
    return ColumnSource("column", present or source.columns) if present or source.columns else None


def lasting_name(file_name: str) -> str:
    """What is likely to stay of a file's name in the next delivery: "Dupont 2027-01 (2).csv" is "dupont"."""
    stem = without_date(PurePath(file_name).stem)
    return fold(stem.rstrip("0123456789() _-") if stem.endswith(")") else stem)


def doubt_about(field: MappedField, input_format: str | None, names: Names, file_name: str) -> Message | None:
    """Why the field may take the wrong column: last month's, or that of another supplier's files."""
    if not (field.exceptions or field.dated_columns):
        return None
    name = lasting_name(file_name)
    holding = next((each for each in field.exceptions if each.holds_for(input_format, names)), None)
    if further := further_dates((holding if holding and holding.source else field).dated_columns, names.exact):
        return Message("dated_column_in_doubt", field=field.name, names=further)
    if holding:
        is_others = name and name in map(fold, holding.others_named_like)
        return Message("exception_in_doubt.named_like_others", field=field.name) if is_others else None
    for exception in field.exceptions:
        if name and name == fold(exception.named_like or ""):
            return Message("exception_in_doubt.named_alike", field=field.name)
        if _is_between(exception, names):
            marks = [*exception.with_columns, *exception.others_have]
            return Message("exception_in_doubt", field=field.name, names=[n for n in marks if not names.find(n)])
    return None


def dated_columns(name: str, names: Iterable[str]) -> list[str]:
    """For the option of that name, in a field that takes this one of a file's columns."""
    return [name, *further_dates([name], names)] if is_dated(name) else []


def further_dates(known: Sequence[str], names: Iterable[str]) -> list[str]:
    """Last month's new price is often this month's old one, in a column of the same name."""
    return [name for name in names if any(same_but_for_date(name, k) for k in known) and not Names(known).find(name)]


def _is_between(exception: FieldException, names: Names) -> bool:
    if not exception.others_have or names.find(*exception.others_have):
        return False
    return all(map(names.find, parse_column_expression(exception.source or "").columns))


def may_lack(table: Table, step: MappingStep, field: MappedField, name: str, context: Context) -> bool:
    """Whether no item of this file has that feature or element. A mapping's first field counts as its key."""
    lacking = context.report.conventions.get(LACKING, [])
    if name in lacking:
        return True
    is_later = any(isinstance(stage.step, MappingStep) for stage in (context.stages or ())[: context.step])
    if is_later or field.name == step.fields[0].name or not table.may_lack(name):
        return False
    if field.needs_values or is_key_or_price(field.name) or is_key_or_price(name):
        return False
    context.report.conventions[LACKING] = [*lacking, name]
    return True
