"""Wording about input formats: how they fit, and their columns, joins and pivots."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "file_kind.csv": _("CSV text"),
    "file_kind.excel": _("a workbook"),
    "file_kind.xml": _("XML"),
    "fits": "{marks:all}",
    "fits.file_type": _("The file is {kind}."),
    "fits.columns": _("The file has the columns {names:list}."),
    "fits.any_csv": _("The format names no column, so it takes any CSV file."),
    "fits.sheet": _("Sheet {sheet:q} has the columns {names:list}."),
    "fits.any_sheet": _("The workbook has sheet {sheet:q}."),
    "misfit.file_type": _("it reads {wanted}, and the file is {found}"),
    "misfit.sheet": _("the workbook lacks sheet {name:q}; {instead}"),
    "misfit.no_sheet": _("the workbook has none of the sheets {names:list}"),
    "misfit.several_sheets": _("the workbook lacks sheet {name:q}, and {names:list} each have its columns"),
    "misfit.several_dated": _("the columns {names:list} could each be {name:q}"),
    "format_misfit": _("Format {format:q}: {reason}."),
    "format_misfit.more": _("{count:,} other {count:format/formats} came no nearer."),
    "format_does_not_fit": _("The input format does not fit. {reasons:all}"),
    "no_format_fits": _("No input format fits, so the file was read as it is. {reasons:all}"),
    "near_miss": _("Format {format:q} nearly fits, but {reason}."),
    "after_near_miss": _("{near_miss} So the file was read without a format. {refusal}"),
    "only_part_of_workbook": _(
        "That would leave out {sheets:list}. Adjust the format, or make another one from this file."
    ),
    "sheet_name": "{name:q}",
    "optional_sheet_missing": _("The workbook lacks the optional sheet {name:q}."),
    "sheet_renamed": _("Sheet {found:q} was read in place of {name:q}."),
    "sheets_not_read": _("Other sheets hold data too, and were not read."),
    "sheets_appended": _("Further sheets have the same columns, and their rows were added."),
    "similar_sheets": _("The columns of sheet {first:q} are also in {names:list}. Do those rows belong to the list?"),
    "similar_sheets.append": _("Yes, read every sheet that has these columns"),
    "similar_sheets.skip": _("No, leave the other sheets out"),
    "only_unsaved_formulas": _(
        "The workbook holds only formulas with no saved result. Open and save it in a spreadsheet program."
    ),
    "first_sheet_may_be_cover": _(
        "The first sheet, {first:q}, has only a few lines, and {other:q} has a table. "
        "Use a format that names the right sheet, or remove the other one."
    ),
    "workbook_is_empty": _("The workbook is empty."),
    "workbook_is_empty.but_hidden": _(
        "The workbook is empty. Only the hidden {names:list} holds data; name it in an input format."
    ),
    "optional_column_missing.in_format": _("The file lacks the optional column {name:q}, which stays empty."),
    "columns_gone": _("The file no longer has {names:list}, which its format lists."),
    "pivot_without_partner": _("Column {name:q} has no partner {partner:q}; {instead}."),
    "pivot_value_without_name": _("Values with no name beside them have no column to go to, and were left out."),
    "pivoted_value": _("{reason} The value is in row {source_row}, column {source_column}."),
    "pivoted_value.in_sheet": _(
        "{reason} The value is in sheet {source_sheet}, row {source_row}, column {source_column}."
    ),
    "row_not_in_output": _("This row is not in the output."),
    "trying_other_formats": _("Trying the other formats"),
    "table_after_pivot": _("After the pivot, the table"),
    "table_after_pivot.advice": _("Check that the pivot's name column holds names, not values."),
    "table_after_append": _("With all its parts appended, the table"),
    "table_after_join": _("After the join of {name:q}, the table"),
    "table_after_join.advice": _("The key {keys:list} repeats on both sides; join on columns that identify a row."),
    "join_of": _("The join of {name:q}"),
    "join_unmatched": _("Rows whose {keys:list} matches no row of {name:q} were kept."),
    "join_unmatched.own": _("Rows of {name:q} whose {keys:list} matches no row read before were kept."),
    "join_left_out": _("Rows whose {keys:list} matches no row of {name:q} were left out."),
    "join_left_out.own": _("Rows of {name:q} whose {keys:list} matches no row read before were left out."),
    "join_multiplied": _("Rows match several rows of {name:q}, and appear once for each."),
    "join_without_partners": _(
        "No row of {name:q} finds a partner: its {keys:list} holds {own:list}, and the rows before it have "
        '{others:list}. Check the columns to join on, or turn off "must_match" in the join.'
    ),
    "loose_keys": _(
        "The key {ours:q} is not in {name:q}, but {theirs:q} is. "
        "Are keys the same if they differ only in leading zeros or letter case?"
    ),
    "loose_keys.same": _("They are the same"),
    "loose_keys.different": _("They are different"),
    "format_option.column_name": _('Give the column a "name", or "name_from" and "value_from" for a pivot.'),
    "format_option.pivot_aliases": _("A pivot takes no aliases."),
    "format_option.number_mark": _('Put {{n}} in both "name_from" and "value_from", or in neither.'),
    "format_option.pivot_name": _('"name" and "name_from" cannot be combined: a pivot takes its names from the file.'),
    "format_option.pivot_value": _('A pivot needs "value_from" beside "name_from".'),
    "format_option.join_twice": _('Use "on", or "left_on" with "right_on", not both.'),
    "format_option.join_key": _("Name the key column to join on."),
    "format_option.join_sides": _('"left_on" and "right_on" must list the same number of columns.'),
    "format_option.nothing_loaded": _('At least one sheet must be loaded; all have "load": false.'),
    "format_option.quote_separator": _("The quote character cannot be the separator."),
    "format_option.not_listed": _("{name:q} is not among the listed columns. {suggestion}"),
}
