"""Wording about faults in a configuration."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "exception_for_all_files": _('Say which files this holds for, with "format", "with_columns" or "without_columns".'),
    "select_without_options": _("A select field needs its options."),
    "needs_field_type": _("This only applies to a field of type {type:q}."),
    "incomplete_date_format": _("{spelling:q} must give the day, month and year, as %d/%m/%Y does."),
    "pattern_or_options": _('Give either a "pattern" or "options", or else a list or a unit.'),
    "option_required": _("This is required."),
    "wrong_type.object": _("This must be an object, in curly braces."),
    "wrong_type.list": _("This must be a list, in square brackets."),
    "wrong_type.text": _("This must be text, in double quotes."),
    "wrong_type.whole_number": _("This must be a whole number, without quotes."),
    "wrong_type.number": _("This must be a number, without quotes."),
    "wrong_type.finite_number": _("This must be a finite number."),
    "wrong_type.decimal": _("This must be a number such as 1.5, without quotes."),
    "wrong_type.boolean": _("This must be true or false, without quotes."),
    "option_empty": _("This must not be empty."),
    "option_empty.list": _("This needs at least one entry."),
    "option_too_long": _("This must have at most {max_length:,} characters."),
    "option_too_long.list": _("This must have at most {max_length:,} {max_length:entry/entries}."),
    "out_of_range.above": _("This must be greater than {gt}."),
    "out_of_range.from": _("This must be greater than or equal to {ge}."),
    "out_of_range.below": _("This must be less than {lt}."),
    "out_of_range.up_to": _("This must be less than or equal to {le}."),
    "out_of_range.size": _("This must be 0, or between 1e-18 and 1e18 in size."),
    "unknown_key": _("Unknown key {key:q}. {suggestion}"),
    "not_allowed": _("{given:q} is not allowed here. {suggestion}"),
    "half_a_character": _("This holds half of a character (a lone \\u surrogate)."),
    "invalid_json": _("This is not valid JSON: {reason}, at line {line}, column {column}."),
    "invalid_json.encoding": _("This is not valid JSON in UTF-8."),
    "listed_twice": _("{name:q} is listed twice."),
    "listed_twice.key": _("The key {key:q} is given twice in one object. Keep one."),
    "not_one_character": _("This must be exactly one character, and {text:q} has {length}."),
    "unusable_mark": _("This cannot be a line end or NUL."),
    "unknown_encoding": _('{name:q} is not a known encoding. Try "utf-8", "cp1252" or "latin-1".'),
    "invalid_pattern": _("{pattern:q} is not a valid regular expression: {reason}."),
    "table_too_large": _("{what} has {rows:,} rows of {columns:,} columns; the limit is {limit:,} cells. {advice}"),
    "table_too_large.filled": _("{what} has more than the limit of {limit:,} filled cells. {advice}"),
    "table_too_large.wide": _("{what} has {columns:,} columns; the limit is {limit:,} columns. {advice}"),
    "table_too_large.advice": _("Split the file."),
    "too_much_text": _(
        "Repeated values would add more than the limit of {limit} of text. Shorten them, or split the file."
    ),
    "too_much_text.for_size": _(
        "Repeated values would add more than the limit of {limit} of text, "
        "which is {growth:,} times the file's size and at least {least}. Shorten them, or repeat them less often."
    ),
    "size_in_bytes": _("{size} bytes"),
    "unwritable_separator": _("The separator must be in the encoding, and cannot be the quote character."),
    "invalid_sheet_name": _("Excel allows 1 to 31 characters, without [ ] : * ? / \\ or a ' at either end."),
    "invalid_substitution": _("{substitution:q} does not work with this pattern: {reason}."),
    "listed_twice.loosely": _("{name:q} is listed twice, as case and spaces are ignored."),
}
