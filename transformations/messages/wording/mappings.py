"""Wording of the mapping step and of suggested mappings."""

from transformations.messages.wording.marking import _

WORDING: dict[str, str] = {
    "mapped_field": _("Field {name:q}"),
    "optional_column_missing.field": _("Field {field:q}: the file has no column {name:q}."),
    "column_renamed.by_field": _("Column {name:q} is kept as {kept_as:q}, since a field has its name."),
    "export_is_no_table": _("A layout can be made from a CSV or Excel export only."),
    "export_unclear": _("SDM cannot tell which columns this export has. {problem} Save a few rows under a header."),
    "missing_column.values": _("Field {field:q} takes column {name:q}, but no item of this file has it."),
    "exception_in_doubt": _(
        "Field {field:q} has another source in some suppliers' files, and this file lacks the columns that tell "
        "them apart: {names:list}. Suggest a mapping from this file to say which source it takes."
    ),
    "exception_in_doubt.named_alike": _(
        "This file is named like those in which field {field:q} has another source, but its columns are not theirs. "
        "Suggest a mapping from this file to say which source it takes."
    ),
    "exception_in_doubt.named_like_others": _(
        "This file has the columns of those in which field {field:q} has another source, but is named like another "
        "supplier's. Suggest a mapping from this file to say which source it takes."
    ),
    "dated_column_in_doubt": _(
        "Field {field:q} takes a column with a date in its name, and this file has {names:list}, which may be newer. "
        "Say in the mapping which one it takes."
    ),
    "alias_differs": _("Field {field:q} takes column {name:q}, which it lists first. Column {alias:q} differs."),
    "proposed.same_name": _("Same name"),
    "proposed.earlier": _("Your organization mapped it this way before"),
    "proposed.synonym": _("A usual name for this"),
    "proposed.earlier_synonym": _("Your organization used it for this meaning before"),
    "proposed.edition": _("The only filled column with such a name"),
    "proposed.near": _("Closest in meaning"),
    "proposed.empty": _("Same name, but empty in this file"),
    "proposed.ean": _("The values have valid GTIN check digits"),
    "proposed.iban": _("The values have valid IBAN check digits"),
    "proposed.email": _("The values are email addresses"),
    "proposed.price": _("The values are amounts with a currency"),
    "proposed.currency": _("The values are currency codes"),
    "proposed.unit": _("The values are units"),
    "proposed.mapped": _("Already mapped"),
    "proposed.set": _("Already set: {source}"),
    "proposed.left_out": _("Left out of the result"),
    "type_rejects": _("This sets aside {count:,} of the file's {rows:,} {rows:row/rows}, such as {value:q}."),
    "type_left_out": _(
        "Left as text, since its usual type would set aside {count:,} of the file's {rows:,} {rows:row/rows}, "
        "such as {value:q}."
    ),
    "gtin_padded": _("Leading zeros that a spreadsheet dropped are put back."),
    "typed_number": _("{value:q} is not a number that fits here."),
    "typed_number.in_doubt": _("Is {value:q} the number {large} or {small}? Type one of these."),
    "nothing_chosen": _("Tick at least one column."),
    "choice_without_name": _("Give each ticked column a name."),
    "choice_without_column": _("Choose a column for {name:q}, or untick it."),
    "choice_repeated": _("{name:q} is there twice. Give one another name."),
    "exception_holds": _("The other sources hold only for this kind of file. {conditions:all}"),
    "exception_holds.format": _("The input format {name:q} reads it."),
    "exception_holds.with": _("It has {names:list}."),
    "exception_holds.without": _("It lacks {names:list}."),
}
