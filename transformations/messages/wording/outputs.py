"""Wording about output files."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "place.header": _("the header"),
    "place.separator": _("the separator"),
    "place.in_column": _("column {name:q}, {place}"),
    "needed_by.output": _("It"),
    "formula_escaped": _(
        "Column {name:q}: in CSV files, text that a spreadsheet would run as a formula gets a leading '."
    ),
    "unwritable": _("The output {name:q} cannot be written. {refusal}"),
    "unwritable_character": _(
        "The encoding {encoding:q} cannot hold the character {character:q} (U+{point:04X}) in {where}. "
        "Choose UTF-8, or replace the character in a step."
    ),
    "sheet_too_small": _(
        "A sheet holds {most_rows:,} rows of {most_columns:,} columns, "
        "and the table has {rows:,} rows of {columns:,}. Take it as CSV instead."
    ),
    "cell_too_small": _(
        "A sheet's cell holds {most:,} characters, and column {name:q} has more in {where}. Take it as CSV instead."
    ),
    "rejected_workbook": _("Rejected rows"),
    "rejected_workbook.sheet": _("Sheet"),
    "rejected_workbook.row": _("Row"),
    "rejected_workbook.reason": _("What is wrong"),
    "untyped_decimals": _(
        "An output has decimal commas, and column {name:q} has values with a point, but no type. Are they numbers?"
    ),
    "export.reading": _("Reading the suppliers' articles, {percent}%"),
    "export.writing": _("Writing the file"),
    "export.not_written": _("The export could not be written. Try one supplier at a time, or CSV. {reason}"),
    "export.versions_gone": _(
        "The articles that {name:q} had at that time are no longer kept, so its changes cannot be told. "
        "Choose a later date, or export everything."
    ),
    "export.lost_name": _(
        "The supplier {name:q} was deleted or renamed on {time}, which a list of changes cannot tell. "
        "Choose a later date, or export everything."
    ),
    "export.untyped": _(
        "{question} Give the field a type in the project's steps, then recompute the articles of {supplier:q}."
    ),
    "untyped_decimals.number": _("They are numbers"),
    "untyped_decimals.text": _("They are text, such as codes or versions"),
}
