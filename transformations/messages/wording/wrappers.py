"""Wording about archives, JSON, web pages and fixed-width text."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    # Archives
    "archive_damaged": _("{name:q} is damaged or incomplete, and cannot be unpacked ({error}). Ask for it again."),
    "archive_locked": _("{name:q} in the archive is protected by a password. Unpack it, and send the file itself."),
    "archive_method": _("{name:q} is packed in an unusual way. Unpack it, and send the file itself."),
    "archive_too_deep": _("{name:q} lies within {limit} other archives, which is too deep. Unpack it first."),
    "archive_too_deep.unnamed": _("{name:q} is itself an archive, but is not named .zip or .gz. Unpack it first."),
    "archive_too_large": _("The archive unpacks to more than the limit of {limit}. Split it."),
    "archive_too_large.file": _("{name:q} unpacks to more than the limit of {limit}. Split the file."),
    "archive_too_large.files": _("The archive holds more than {limit:,} files. Split it."),
    "archive_without_table": _("The archive holds no table, only {names:list}."),
    "archive_without_table.empty": _("The archive is empty."),
    "several_tables": _("The archive holds several tables: {names:list}. Which should be read?"),
    "several_tables.one": _("Read {name:q}"),
    "several_tables.all": _("Read all of them, as the files of one delivery"),
    "files_not_read": _("{name:q} holds other files too, which were not read."),
    # JSON
    "file_kind.json": _("JSON"),
    "json_without_records": _("The JSON file holds no list of records."),
    "misfit.records": _("the file has no list of records at {path:q}"),
    "several_lists": _("The file holds several lists of records: {names:list}. Which should be read?"),
    "several_lists.one": _("A row for each record in {path:q}"),
    "known_by.json": _("A JSON file"),
    "json_rows.shape": _('Send {{"data": [rows]}} in UTF-8, with no other key.'),
    "json_rows.row": _("A row must be an object of column names and values."),
    "json_rows.nested": _("This is nested too deeply."),
    "json_rows.too_large": _("The record that starts here is larger than the limit of {limit}."),
    "json_rows.surrogate": _("This row holds half of a character (a lone \\u surrogate)."),
    "json_rows.constant": _("This is not valid JSON: {word} is not a number. Send null for an empty cell."),
    "json_rows.at": _("{location}: {problem}"),
    "json_rows.on_line": _("From line {line:,}: {problem}"),
    "json_rows.in_record": _("Row {number:,}: {problem}"),
    # Web pages
    "page_without_table": _("The file is a web page with no table in it. Ask for the list itself."),
    "page_cut_off": _("The file is a web page that ends within its table, on line {line:,}. Ask for it again."),
    "page_encoding": _(
        "The file is a web page that does not name its encoding, and {value:q} on line {line:,} may be garbled. "
        "Open it in a spreadsheet program, and save it as xlsx."
    ),
    # Text
    "known_by.fixed_width": _("A file of these widths"),
    "fixed_width": _("The file has no separator, but its lines seem to have columns of fixed widths. Do they?"),
    "fixed_width.cut": _("Yes, cut the lines into these columns"),
    "fixed_width.whole": _("No, read the lines as they are"),
    "misfit.separated": _("it reads columns of fixed widths, and the file's lines do not have them"),
    "crossing_values": _(
        "In some lines, text runs across the start of a column. Are they still cut in the right places?"
    ),
    "crossing_values.keep": _("Yes, the values only fill their columns"),
    "crossing_values.skipped": _("Lines whose text runs across the start of a column were left out."),
    "backslashes": _(
        "Line {line:,} can only be read if a backslash marks the character after it as plain text. Does it?"
    ),
    "backslashes.yes": _("Yes, the file uses backslash escapes"),
    "backslashes.no": _("No, a backslash is an ordinary character"),
    "format_option.escape_separator": _("The escape character cannot be the separator."),
}
