"""Wording about values from lists, categories, measures, addresses and variants."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "options_twice": _("Give the options themselves or the list that has them, not both."),
    "separator_without_multiple": _("A separator only applies to a field that takes several values."),
    "category_without_tree": _("A category field needs the list that holds its tree."),
    "unknown_value": _("Column {name:q}: {value} is not known in the list {list:q}."),
    "unknown_value.several": _("Column {name:q}: {value} has several meanings in the list {list:q}: {codes}."),
    "missing_attribute": _("Column {name:q} is empty, but the category {category} requires it."),
    "missing_attribute.no_column": _("There is no column {name:q}, but the category {category} requires it."),
    "missing_attribute.kept": _("Rows were kept without {name:q}, although their category requires it."),
    "bad_tree.no_code": _("Record {record} of the category tree {list:q} has no code. Give it one, or remove it."),
    "bad_tree.repeated": _("The category tree {list:q} has the code {code:q} twice. Keep one."),
    "bad_tree.no_parent": _(
        "In the category tree {list:q}, the parent of {code:q} is {parent:q}, which is not a code there. "
        "Add that category, or correct the parent."
    ),
    "bad_tree.cycle": _(
        "In the category tree {list:q}, the parents of {codes:list} go round in a circle. Correct one of them."
    ),
    "bad_tree.too_deep": _("In the category tree {list:q}, {code:q} lies more than {limit} levels deep."),
}
