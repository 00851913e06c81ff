"""Writes a supplier's template: headings with notes, drop-downs, and cells that keep codes as they are typed."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import zip_longest
from typing import IO, Any

from transformations.for_suppliers.marks import TEMPLATE
from transformations.for_suppliers.sheets import add_notes, marked_workbook, set_widths, width_for
from transformations.for_suppliers.template_columns import TemplateColumn
from transformations.messages.message import Message, Translate
from transformations.names import column_letters
from transformations.options import rules
from transformations.writers.rejected_xlsx import escaped, text_cell
from transformations.writers.xlsx import SHEET_ROWS

CHOICES = "Choices"
TYPE_NOTES = {
    "number": Message("template.number"),
    "integer": Message("template.integer"),
    "date": Message("template.date"),
    "boolean": Message("template.boolean"),
    "gtin": Message("template.gtin"),
    "url": Message("template.url"),
}
NUMBER_FORMATS = {"number": "General", "integer": "General", "date": "yyyy-mm-dd"}


def write_template(columns: Sequence[TemplateColumn], is_update: bool, target: IO[bytes], translate: Translate) -> None:
    from openpyxl.comments import Comment

    def words(message: Message) -> str:
        return str(message.translated(translate))

    book, sheet = marked_workbook(words(Message("template.sheet")), TEMPLATE)
    set_widths(sheet, (width_for(column.heading) for column in columns))
    notes = [" ".join(map(words, dict.fromkeys(_notes(column)))) for column in columns]
    headings = [text_cell(sheet, each.heading, "Required" if each.is_required else "Names") for each in columns]
    for position, column in enumerate(columns):
        headings[position].comment = Comment(escaped(notes[position]), "SDM", height=120, width=280)
        sheet.column_dimensions[column_letters(position)].number_format = _number_format(column)
    sheet.append(headings)

    general = [Message("template.about"), Message("template.update" if is_update else "template.whole")]
    lines = [*(["", words(each)] for each in general), [], *zip((c.heading for c in columns), notes, strict=True)]
    add_notes(book, words(Message("template.notes")), lines, (30, 100))
    _add_drop_downs(book, sheet, columns, words(Message("template.choose")))
    book.save(target)


def _type(column: TemplateColumn) -> str | None:
    return next((check.type for check in column.checks if check.type), None)


def _number_format(column: TemplateColumn) -> str:
    """Excel takes the zeros from a code, and the last digits from a GTIN, unless its cell is text."""
    return NUMBER_FORMATS.get(_type(column) or "", "@")


def _choices(column: TemplateColumn) -> list[str]:
    """Only those that the field itself names. A list's values stay within the organization."""
    for check in column.checks:
        listed = next((rule.values for rule in check.rules if isinstance(rule, rules.IsIn)), [])
        if found := check.options or listed:
            return list(found)
    return []


def _notes(column: TemplateColumn) -> Iterator[Message]:
    yield Message("template.required" if column.is_required else "template.optional")
    if column.is_as_in_own_files:
        yield Message("template.as_in_own_files")
    if note := TYPE_NOTES.get(_type(column) or ""):
        yield note
    if _choices(column):
        yield Message("template.choose")
    for check in column.checks:
        if check.type == "measure":
            yield Message("template.measure", unit=check.unit)
        if check.multiple:
            yield Message("template.several", separator=check.separator or ";")
        is_unchanged = all(change.name == "trim_whitespaces" for change in check.transformations)
        yield from filter(None, map(_about, check.rules)) if is_unchanged and check.when is None else ()


def _about(rule: rules.Rule) -> Message | None:
    match rule:
        case rules.Unique():
            return Message("template.unique")
        case rules.MinLength(threshold=length):
            return Message("template.min_length", length=length)
        case rules.MaxLength(threshold=length):
            return Message("template.max_length", length=length)
        case rules.MinValue(threshold=bound):
            return Message("template.min_value", bound=bound)
        case rules.MaxValue(threshold=bound):
            return Message("template.max_value", bound=bound)
    return None


def _add_drop_downs(book: Any, sheet: Any, columns: Sequence[TemplateColumn], advice: str) -> None:
    """The values stand in a sheet, since a list within the rule may have neither commas nor over 255 characters."""
    from openpyxl.worksheet.datavalidation import DataValidation

    offering = [(position, each) for position, each in enumerate(columns) if _choices(each)]
    if not offering:
        return
    values = book.create_sheet(CHOICES)
    values.sheet_state = "hidden"
    for line in zip_longest(*(_choices(column) for _, column in offering), fillvalue=""):
        values.append([text_cell(values, text, "Supplied") for text in line])
    for place, (position, column) in enumerate(offering):
        source, letters = column_letters(place), column_letters(position)
        drop_down = DataValidation(
            "list",
            f"{CHOICES}!${source}$1:${source}${len(_choices(column))}",
            allow_blank=True,
            showErrorMessage=not any(check.multiple for check in column.checks),
            error=advice,
            sqref=f"{letters}2:{letters}{SHEET_ROWS}",
        )
        sheet.data_validations.append(drop_down)
