"""Wording about faults in a configuration."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "exception_for_all_files": _('Say which files this holds for, with "format", "with_columns" or "without_columns".'),
    "select_without_options": _("A select field needs its options."),
    "needs_field_type": _("This only applies to a field of type {type:q}."),
    "incomplete_date_format": _("{spelling:q} must give the day, month and year, as %d/%m/%Y does."),
    "pattern_or_options": _('Give either a "pattern" or "options".'),
}
