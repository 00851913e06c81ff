"""Tells a column that an update leaves out from one that it has under another name."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.context import Context
from transformations.expressions.column import parse_column_expression
from transformations.messages.errors import Refusal
from transformations.messages.hints import instead
from transformations.messages.message import Message
from transformations.names import Names, fold, is_similar
from transformations.options.steps import MappedField, MappingStep, NormalizationStep
from transformations.steps.deletions import MODE, says_delete
from transformations.steps.mapped_sources import for_file, source_of
from transformations.table.table import Table
from transformations.values.meanings import read_name


def lenient(table: Table, step: MappingStep, key_size: int, is_declared: bool, context: Context) -> MappingStep:
    """An update need not have every column. But one that was only renamed must not pass for one that is left out."""
    sources = {
        field.name: source_of(for_file(field, context.report.format, table.names)[0], table.names)
        for field in step.fields
    }
    wanted = {field: source.columns for field, source in sources.items() if source and source.columns}
    found = {field: names for field, names in wanted.items() if all(map(table.names.find, names))}
    used = {MODE, *(fold(name) for names in found.values() for name in names)}
    unused = [name for name in table.columns if fold(name) not in used]
    missing = [
        name
        for field in step.fields
        if field.required and field.name not in found
        for name in wanted.get(field.name, ())
    ]
    of_whole_files = (source_of(field, table.names) for field in step.fields if field.required)
    if context.is_update is None:
        _mind_unlisted(table, [name for source in of_whole_files if source for name in source.columns])
    has_only_keys = len(found) <= key_size and not step.keep_unmapped and not says_delete(table).any()
    if has_only_keys or _renamed(missing, unused, by_meaning=not is_declared):
        return step
    if missing and unused and not step.keep_unmapped:
        context.report.tell(Message("update_leaves_out", names=unused))
    if context.is_update:  # a standard's update carries only some columns, whatever the fields ask for
        found = {field: names for field, names in found.items() if not _is_absent(table, names)}
    return step.model_copy(
        update={"fields": [field for field in step.fields if field.name in found or field.name not in wanted]}
    )


def still_valid(table: Table, kept: Sequence[str], is_declared: bool, context: Context) -> list[str]:
    """Of columns that are kept under the files' own names: those that this update does not have under an alias."""
    steps = [stage.step for stage in context.stages or ()]
    mapping = next((step for step in steps if isinstance(step, MappingStep) and not step.keep_unmapped), None)
    fields = mapping.fields if mapping else []
    groups = [group for field in fields for group in _spellings(field, table, context)]
    present = Names(name for name, column in table.columns.items() if not column.is_absent)

    def is_outdated(name: str) -> bool:
        own = [group for group in groups if Names(group).find(name)]
        return bool(own) and not present.find(name) and all(present.find(*group) for group in own)

    valid = [name for name in kept if not is_outdated(name)]
    typed = [field.name for step in steps if isinstance(step, NormalizationStep) for field in step.fields]
    taken = [name for group in groups for name in group] or typed
    known = Names([MODE, *kept, *taken])
    new = [name for name in table.columns if present.find(name) and not known.find(name)]
    lost = [name for name in valid if not table.names.find(name) and (not groups or Names(taken).find(name))]
    if not is_declared:
        _refuse_renamed(lost, new)
    if context.is_update is None:
        _mind_unlisted(table, valid)
    if groups and lost and new:
        context.report.tell(Message("update_leaves_out", names=new))
    return valid


def has_price(names: Sequence[str]) -> bool:
    return any(meaning.is_price for name in names if (meaning := read_name(name).meaning))


def _mind_unlisted(table: Table, usual: Sequence[str]) -> None:
    """A stock file's format also fits a short price list that has renamed its price, and would pass that by."""
    taken = {cell for column in table.columns.values() for cell in column.cells}
    unlisted = [name for origin in table.origins for name in origin.supplied if name not in taken]
    lost = [name for name in usual if not table.names.find(name) or _is_absent(table, [name])]
    if len(unlisted) >= len(lost) and not any(origin.open_ended for origin in table.origins):
        _refuse_renamed(lost, unlisted)


def _refuse_renamed(lost: Sequence[str], new: Sequence[str]) -> None:
    if name := _renamed(lost, new, by_meaning=True):
        needed_by = Message("needed_by.update")
        raise Refusal(Message("missing_column", needed_by=needed_by, name=name, instead=instead(name, new)))


def _spellings(field: MappedField, table: Table, context: Context) -> list[list[str]]:
    """For each column that the field takes, the names that it may have."""
    field = for_file(field, context.report.format, table.names)[0]
    source = parse_column_expression(field.source or "PASS")
    if source.kind in ("column", "pass"):
        return [[*(source.columns or [field.name]), *field.aliases]]
    return [[part] for part in source.columns]


def _renamed(lost: Sequence[str], new: Sequence[str], by_meaning: bool) -> str | None:
    """The first lost column that one of the new ones may stand for."""

    def may_be_one(old: str, name: str) -> bool:
        if (was := read_name(old).meaning) and (now := read_name(name).meaning):
            is_alike = was == now or (was.is_price and now.is_price)
            return is_alike and (by_meaning or is_similar(old, name))
        return is_similar(old, name)

    return next((old for old in lost if any(may_be_one(old, name) for name in new)), None)


def _is_absent(table: Table, names: Sequence[str]) -> bool:
    return all(table.columns[table.names.find(name) or name].is_absent for name in names)
