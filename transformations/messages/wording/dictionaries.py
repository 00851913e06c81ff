"""Wording about lists of options, category trees and people's choices."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "list_set_up.needs_value": _("Choose the one column that holds the values."),
    "list_set_up.needs_code": _("Choose the column with the categories' codes, or those with their paths or levels."),
    "list_set_up.role_twice": _("Only one column can hold the code, one the parent and one the name."),
    "list_set_up.parent_and_levels": _("Choose either a column for the parent or columns for the levels, not both."),
    "list_set_up.code_twice": _("The category {category:q} has two rows that differ. Keep one of them in the file."),
    "list_set_up.no_such_parent": _(
        "The category {category:q} has the parent {parent:q}, which is no category's code."
    ),
    "list_set_up.too_large": _("A list that is set up here can have {rows:,} rows and {columns:,} columns."),
    "list_set_up.empty": _("These columns hold no values."),
    "cannot_remember.unknown_value": _("Choose an option for it under Unknown values instead. That choice is kept."),
}
