"""Wording about workbooks and their cells."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "workbook_locked": _("The workbook is password-protected. Save it without a password."),
    "workbook_damaged": _(
        "The file is not a readable workbook: it is cut off, damaged, or another kind of document ({error:q}). "
        "Open it in a spreadsheet program and save it again, or ask for it once more."
    ),
    "workbook_too_large": _("The file unpacks to {size}; the limit is {limit}. Split the file."),
    "workbook_too_large.cells": _("The sheets have {cells:,} cells; the limit is {limit:,} cells. Split the file."),
    "other_archive": _("a document, not a workbook"),
    "whole_sheet": _("Sheet {name:q}"),
    "whole_sheet.so_far": _("Up to cell {cell}, sheet {name:q}"),
    "stray_cell": _("Cell {cell} of sheet {sheet:q} lies far outside the table. Delete it, and save the file again."),
    "error_cells": _("Sheet {sheet:q}: cells that hold an error have no value, and were read as empty."),
    "unsaved_formulas": _(
        "Sheet {sheet:q}: cells have a formula but no saved result. Open and save the file in a spreadsheet program."
    ),
    "unsaved_formulas.question": _(
        "Formulas in {names:list} have no saved result. Open and save the file in a spreadsheet program to get "
        "their values. Should they be read as empty instead?"
    ),
    "unsaved_formulas.empty": _("Read them as empty"),
    "huge_numbers": _("Sheet {sheet:q}: numbers have more than the 15 digits that a spreadsheet keeps."),
    "long_numbers": _(
        "Numbers in {names:list} have more than the 15 digits that a spreadsheet keeps, so their last digits may be "
        "wrong. Ask the supplier for such codes as text. Should they be taken as they are?"
    ),
    "long_numbers.keep": _("Take them as they are"),
    "long_numbers.empty": _("Leave them empty"),
    "struck_out": _("Rows or text are struck out. Should they be left out?"),
    "struck_out.skip": _("Leave out what is struck out"),
    "struck_out.keep": _("Read it like any other text"),
    "struck_out.no_row": _("(no row)"),
    "struck_out_left_out": _("Struck-out rows were left out."),
    "struck_out_left_out.text": _("Struck-out text was left out."),
    "strike_rules": _(
        "A conditional format may strike out rows or text, and SDM cannot tell which. "
        "Should they be read all the same? A filter step can then leave out those that are withdrawn."
    ),
    "strike_rules.ignore": _("Read them like any other rows"),
    "hidden_rows": _("Rows are hidden in the workbook. They were read like any other."),
    "hidden_columns": _("Sheet {sheet:q} has hidden columns, which were read like any other: {names:list}."),
    "links": _(
        'Column {name:q}: cells have a link, and their text was read. To get the address, set "take" to "link" '
        "for this column in the input format."
    ),
    "link_unknown": _(
        "Column {name:q}: a formula works out the link's address, which the file does not hold. "
        "Ask for the address in a column of its own."
    ),
}
