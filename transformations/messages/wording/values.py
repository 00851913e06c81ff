"""Wording about transformations, types and checks."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "the_value": _("the value"),
    "decimal_mark": _(
        "Column {name:q} has numbers whose mark could be a decimal mark or a thousands mark. Which is it?"
    ),
    "decimal_mark.comma": _("Commas mark decimals, and points group thousands"),
    "decimal_mark.point": _("Points mark decimals, and commas group thousands"),
    "decimal_mark.value": _(
        "Column {name:q}: {value} could hold a decimal mark or a thousands mark. "
        'Answer the question, or set "decimal_separator".'
    ),
    "decimal_mark.configured": _(
        "Column {name:q}: {value} comes from the configuration or a list, "
        "and could hold a decimal mark or a thousands mark. Write it there as 1250 or as 1.2500, "
        'or set the "decimal_separator" of the field or of that list.'
    ),
    "date_order": _("Column {name:q} has dates that could start with the day or with the month. Which is it?"),
    "date_order.day": _("The day comes first"),
    "date_order.month": _("The month comes first"),
    "date_order.value": _(
        "Column {name:q}: {value} could start with the day or with the month. "
        'Answer the question, or set the field\'s "input_format".'
    ),
    "date_order.configured": _(
        "Column {name:q}: {value} comes from the configuration, and could start with the day or with the month. "
        "Write it there as 2027-01-31."
    ),
    "mixed_currencies": _(
        "Column {name:q}: {value} is in one of several currencies in this column ({currencies:list}). "
        "Let the input format take the currency as a column."
    ),
    "currency_removed": _("Column {name:q}: the currency {currencies:list} is not part of the number."),
    "not_a_number": _("Column {name:q}: {value} is not a number."),
    "not_a_number.skipped": _("Column {name:q}: {action} left values that are not numbers as they are."),
    "not_a_number.string": _("Column {name:q}: {action} left the values as they are, since the field is a string."),
    "not_a_number.needed": _("Column {name:q}: {value} is not clearly a number, which {expression:q} needs."),
    "not_whole": _("Column {name:q}: {value} is not a whole number."),
    "rounded": _("Column {name:q}: values were rounded to {digits} decimals."),
    "division_by_zero": _("Column {name:q}: {value} is zero, and {expression:q} divides by it."),
    "not_comparable.code": _(
        "Column {name:q}: to {expression:q}, codes equal no number. Put a code in quotes to compare it as text."
    ),
    "not_comparable.numbers": _(
        "Column {name:q}: {expression:q} cannot compare values that are not numbers; that comparison is false."
    ),
    "not_comparable.dates": _(
        "Column {name:q}: {expression:q} cannot compare values that are not dates; that comparison is false."
    ),
    "not_a_date": _('Column {name:q}: {value} is not a date. For an unusual spelling, set "input_format".'),
    "not_a_date.stated": _("Column {name:q}: {value} is not a date of the form {form:q}."),
    "time_dropped": _("Column {name:q}: the time of day was dropped."),
    "short_year": _("Column {name:q}: two-digit years were read as 1969 to 2068."),
    "not_a_boolean": _("Column {name:q}: {value} is not yes or no (true/false, yes/no, ja/nein, oui/non or 1/0)."),
    "not_listed": _("Column {name:q}: {value} is not one of {allowed:list}."),
    "not_a_gtin.length": _("Column {name:q}: {value} is not a GTIN, which has 8, 12, 13 or 14 digits."),
    "not_a_gtin.check_digit": _("Column {name:q}: {value} is not a GTIN: its check digit is wrong."),
    "not_a_gtin.shortened": _(
        "Column {name:q}: {value} is not a GTIN: Excel has cut off its last digits. Ask for the column as text."
    ),
    "shortened_by_excel": _(
        "Column {name:q}: Excel has cut off the last digits of {value}, and pad cannot bring them back. "
        "Ask for the column as text."
    ),
    "gtin_of_zeros": _("Column {name:q}: a GTIN of zeros only passes the check, but identifies no product."),
    "required_empty": _("Column {name:q} is required, but empty."),
    "important_empty": _("Column {name:q} is important, but empty."),
    "warning": "{problem}",
    "not_accepted": _("Column {name:q}: {value} is not accepted: {reason}"),
    "not_unique": _("Column {name:q}: {value} is not unique. It first appears in {other}."),
    "not_unique.earlier": _("an earlier row"),
    "pattern_mismatch": _("Column {name:q}: {value} does not match the pattern {pattern:q}."),
    "too_short": _("Column {name:q}: {value} is shorter than {length} characters."),
    "too_long": _("Column {name:q}: {value} is longer than {length} characters."),
    "too_small": _("Column {name:q}: {value} is not a number of at least {bound}."),
    "too_large": _("Column {name:q}: {value} is not a number of at most {bound}."),
    "too_many_digits": _("Column {name:q}: calculating with {value} passes the limit of {limit:,} digits."),
    "rule_failed": _("Column {name:q}: {value} does not satisfy {expression:q}."),
    "needed_by.rule": _("The rule of field {name:q}"),
    "needed_by.normalization": _("The normalization step"),
    "needed_by.extraction": _("Field {name:q}"),
    "same_column": _("Fields {first:q} and {second:q} name the same column. Keep one."),
    "extraction_overwrites": _("Extraction would overwrite column {name:q}. Give the field another name."),
    "slow_pattern": _(
        "The pattern {pattern:q} takes too long on this file's values and was stopped. "
        "Simplify it: a repeat inside a repeat is the usual cause."
    ),
}
