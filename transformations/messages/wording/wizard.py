"""Wording of proposed input formats."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "sheet_use.hidden": _("It is hidden in the workbook."),
    "sheet_use.no_rows": _("It has no rows below its header."),
    "sheet_use.copy": _("It has the columns of {main:q} and the same items, so it may be a copy or an older list."),
    "sheet_use.same_columns": _("It has the same columns as {main:q}."),
    "sheet_use.unconnected": _("Nothing connects its rows with those of {main:q}."),
    "sheet_use.matches": _("Its column {own:q} matches {other:q} in {main:q}."),
    "sheet_use.several_rows": _(
        "It has several rows for one {own:q}. If you add its columns, rows of {main:q} repeat."
    ),
    "details_left_out": _("Sheet {name:q} is about the same items, but is left out. {reason}"),
    "tick_a_column": _("Tick at least one column."),
    "tick_a_column.of_sheet": _("Tick at least one column of sheet {name:q}."),
    "tick_a_column.in_xml": _("Tick at least one value."),
    "column_named_twice": _("Two columns would be called {name:q}. Rename one of them."),
    "too_many_elements": _("The XML has over {limit:,} different elements, too many to show as a tree."),
    "looking_through_file": _("Looking through the file"),
    "known_by.csv": _("A CSV file"),
    "known_by.sheet": _("A sheet {name:q}"),
    "known_by.any_sheet": _("A sheet of any name"),
    "known_by.columns": _("{place} with the columns {names:list}."),
    "known_by.any_columns": _("{place} with any columns."),
    "known_by.only_these": _("{line} Other columns, new ones too, are left out."),
    "known_by.further_sheets": _("Further sheets with these columns are read too."),
    "known_by.little": _(
        "That is little to go by: another supplier's file with these names would be read the same way."
    ),
    "known_by.standard": _("The layout of {name}."),
    "known_by.sender": _("The sender {name:q} in its header."),
    "known_by.records": _("An XML file with records at {paths:list}."),
    "known_by.marked_records": _("An XML file with records at {paths:list} that have {marks:list}."),
    "in_brief.count": _("{notice} ({count:,} in all)"),
    "in_brief.place": _("{notice} ({place})"),
    "in_brief.both": _("{notice} ({count:,} in all, first {place})"),
}
