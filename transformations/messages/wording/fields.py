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
    "measure_without_unit": _("A measure field needs its unit."),
    "needs_unit": _("This only applies together with a unit."),
    "unknown_unit": _("{unit:q} is not a known unit. Write its symbol, such as kg, mm, m², l, W or °C."),
    "unknown_unit.unclear": _("{unit:q} may mean several units. Write the exact symbol of one."),
    "unknown_unit.other_kind": _("{unit:q} cannot be converted to {wanted:q}."),
    "needed_by.unit": _("The unit of field {name:q}"),
    "not_a_measure": _("Column {name:q}: {value} is not one number with a unit."),
    "not_a_measure.range": _("Column {name:q}: {value} is a range or several values, but the field takes one."),
    "not_a_measure.no_unit": _("Column {name:q}: {value} has no unit. Add one, or give the field a default unit."),
    "not_a_measure.unknown_unit": _("Column {name:q}: the unit {unit} of {value} is not known."),
    "not_a_measure.unclear_unit": _(
        "Column {name:q}: the unit {unit} of {value} may mean different amounts. Write its exact symbol."
    ),
    "not_a_measure.other_kind": _("Column {name:q}: {value} is in {unit}, which cannot be converted to {wanted:q}."),
    "rounded.conversion": _("Column {name:q}: values that never end in {unit:q} were rounded to 15 digits."),
    "not_a_url": _("Column {name:q}: {value} is not a web address that starts with http:// or https://."),
    "not_a_url.several": _("Column {name:q}: {value} holds several web addresses, but the field takes one."),
    "needed_by.when": _("The condition of field {name:q}"),
    "not_extracted": _("Column {name:q} was left empty where the text has a range, or a measure that is unclear."),
    "not_extracted.several": _("Column {name:q} was left empty where the text names several values of the list."),
    "step_type.variants": _("variants"),
    "needed_by.variants": _("The variants step"),
    "variants_overwrite": _("The variants step would overwrite column {name:q}. Give the parent's code another name."),
    "repeated_variant": _("The product {parent} has the same {names:list} ({value}) in {other} already."),
    "repeated_variant.live": _("The product {parent} has the same {names:list} ({value}) in its article {article}."),
    "variants_differ": _("Column {name:q}: {value} differs from {first}, which the product {parent} has in {other}."),
    "variants_differ.live": _(
        "Column {name:q}: {value} differs from {first}, which the product {parent} has in its article {article}."
    ),
    "variants_need_columns": _(
        "An update's variants cannot be compared with the live ones, because a later step removes {names:list}. "
        "Keep these columns, or send a whole file."
    ),
    "proposed.conversion": _("Its values are converted from {unit} to {wanted}."),
    "proposed.other_unit": _("The same in another unit"),
}
