"""The form's plain words for JSON keys, and which options it shows at first.

All of it is optional: an option that is not named here gets a label made from its key, under More options.
An entry "Model.key" wins over a bare "key".
"""

import re

from transformations.options.steps import OPTIONS_OF_TYPES

LABELS = {
    "aliases": "Other names",
    "any_name": "Its name may change",
    "apply_common_functions": "Functions",
    "date_order": "Order in dates",
    "decimal_separator": "Decimal mark",
    "default": "If empty",
    "delimiter": "Separator",
    "drop_duplicated_columns": "Drop repeated columns",
    "error": "Message",
    "escape_formulas": "Guard against formulas",
    "exceptions": "Other sources for certain files",
    "exclude": "Leave out",
    "factor": "Multiply by",
    "ffill_columns": "Fill down",
    "file_reader_kwargs": "File reader parameters",
    "fill": "Fill with",
    "force": "Empty if not found",
    "garbled_text": "Garbled text",
    "has_header": "Has a header row",
    "headings": "Headings between rows",
    "how": "Rows to keep",
    "identifies": "Needed to fit",
    "incomplete_rows": "Incomplete rows",
    "input_format": "Date spelling",
    "keep_unmapped": "Keep the other columns",
    "left_on": "Earlier key columns",
    "long_numbers": "Very long numbers",
    "loose_keys": "Match keys loosely",
    "may_lose_columns": "Listed columns may go",
    "multiple": "Also inside the text",
    "must_match": "Some row must match",
    "name_from": "Names from",
    "name_mode": "Name columns by",
    "named_like": "Such files are named like",
    "needs_values": "Refuse if no item has it",
    "on": "Key columns",
    "options": "Allowed values",
    "options_from": "Values from",
    "default_unit": "Unit if there is none",
    "unit_from": "Column with the unit",
    "others_have": "Other suppliers' files have",
    "others_named_like": "Other suppliers' files are named like",
    "out_of_date": "Expired or later prices",
    "quoted_lines": "Rows inside quotes",
    "read_rich_text_formatting": "Keep bold and italics",
    "remove_ns": "Ignore namespaces",
    "repeat": "Several values",
    "replace_nan": "Values for empty cells",
    "required": "The file must have it",
    "requirement_level": "Value is",
    "right_on": "Key columns here",
    "root_paths": "Record paths",
    "second_table": "A second table",
    "similar_sheets": "Other sheets like these",
    "skip_rows": "Rows to skip",
    "strike_rules": "Rules that strike out",
    "struck_out": "Struck-out text",
    "substitution": "Replace with",
    "totals": "Rows of totals",
    "transpose": "Headers run down",
    "units_row": "A row of units",
    "unsaved_formulas": "Formulas without a result",
    "value_from": "Values from",
    "valid_on": "Prices of the day",
    "BmecatParams.rows": "A row for each of the",
    "BmecatParams.territory": "Country",
    "ClassificationStep.name": "Column for the category",
    "ClassificationStep.from": "Columns to go by",
    "ClassificationStep.examples": "Learn from a list",
    "ExampleList.column": "Column with the category",
    "ExampleList.from": "Columns to go by",
    "ComputeStep.drop": "Columns to remove",
    "DeduplicateStep.differing": "A repeat that differs",
    "ExtractedField.options": "Words to look for",
    "FieldException.format": "Files read by the input format",
    "FieldException.with_columns": "Files with these columns",
    "FieldException.without_columns": "Files without these columns",
    "FilterStep.keep": "Keep rows where",
    "NormalizedField.multiple": "Several values in a cell",
    "NormalizedField.missing_attributes": "If an attribute is missing",
    "NormalizedField.tree": "Category tree",
    "NormalizedField.when": "Only for rows where",
    "OptionsFrom.column": "Column with the value",
    "OptionsFrom.synonyms": "Columns with synonyms",
    "VariantsStep.by": "Group by",
    "VariantsStep.axes": "Variants differ in",
    "VariantsStep.name": "New column for the parent",
    "VariantsStep.shared": "Variants agree in",
    "LookupStep.found": "If it is in the list",
    "LookupStep.missing": "If it is not in the list",
    "LookupStep.take": "Columns to take",
    "PicturesStep.name": "Column for the pictures",
    "PicturesStep.from": "Columns with file names",
    "PicturesStep.named_after": "Or: files are named after",
    "PicturesStep.missing": "If a picture is missing",
    "with_pictures": "Bundle the pictures",
    "CsvOutput.shop": "Layout for a shop",
    "DataOutput.typed": "Keep the fields' types",
    "ShopLayout.parent": "Parent code",
    "XmlColumn.required": "Notice if it is missing",
    "XmlColumn.otherwise": "If empty, try",
    "XmlColumn.per": "One place for each",
    "XmlColumn.values": "Replace codes",
    "Sheet.name": "Sheet name",
    "TransformerConfig.columns": "Column mappings",
    "TransformerConfig.input_format": "Input format",
}
NOUNS = {
    "name_from": "path",
    "value_from": "path",
    "replace_nan": "value",
    "by": "column",
    "shared": "column",
    "synonyms": "column",
    "axes": "axis",
    "multiple": "attribute",
    "otherwise": "path",
    "aliases": "name",
    "drop": "column",
    "from": "column",
    "exclude": "path",
    "left_on": "column",
    "on": "column",
    "options": "value",
    "others_have": "column",
    "others_named_like": "name",
    "right_on": "column",
    "take": "column",
}
CHOICES = {
    "url": "Web address",
    "woocommerce": "WooCommerce",
    "akeneo_models": "Akeneo product models",
    "ascii": "ASCII only",
    "dotall": "Dot takes line breaks",
    "ignorecase": "Ignore case",
    ".": "Point (1.5)",
    ",": "Comma (1,5)",
    "gtin": "GTIN (EAN)",
    "string": "Text",
    "boolean": "Yes or no",
    "skip": "Leave out",
    "day_first": "Day first (31/01)",
    "month_first": "Month first (01/31)",
    "append_new": "Append new items",
}
SIDES = {"LookupStep.on": ("Column here", "Column in the list")}  # of a map's rows
TITLES = {
    "OptionsFrom": "Values of a list",
    "Holds": "Expression is true",
    "IsIn": "One of a list",
    "Matches": "Matches a pattern",
    "Regex": "Replace (regex)",
    "StripHtml": "Strip HTML",
    "FieldException": "Exception",
    "ListedColumn": "Column",
    "XmlColumn": "Column",
}
EVERYDAY = {
    *("examples", "precision"),
    *("ExtractedField.unit", "ExtractedField.position", "ExtractedField.options_from"),
    *("VariantsStep.axes", "VariantsStep.shared"),
    *("named_after", "PicturesStep.missing", "with_pictures"),
    *("shop", "ShopLayout.parent", "ShopLayout.axes", "ShopLayout.pictures"),
    *("columns", "encoding", "fields", "from", "how", "join", "keep_unmapped", "name", "on", "pattern"),
    *("requirement_level", "separator", "skip_rows", "substitution", "type", "unique_columns"),
    *("language", "price_types", "territory", "valid_on", "BmecatParams.rows"),
    *("ListedColumn.value_from", "MappingStep.transformations", "NormalizationStep.transformations"),
    *(
        "ExtractedField.options",
        "CsvOutput.decimal_separator",
        "FieldException.format",
        "LookupStep.take",
        "LookupStep.missing",
    ),
}
SELDOM_SET = {"decimals", "input_format", "missing_attributes", "separator"}  # even with their type
NEVER_NEEDED = {"remove_ns"}
FEW_OPTIONS = 3  # So few are quicker to read than to unfold.


def label(model: str, key: str) -> str:
    return LABELS.get(f"{model}.{key}") or LABELS.get(key) or spelt_out(key)


def noun(key: str) -> str:
    return NOUNS.get(key) or key.rpartition("_")[2].removesuffix("s")


def choice(value: str) -> str:
    return CHOICES.get(value) or spelt_out(value)


def title(model: str, tag: str | None) -> str:
    return TITLES.get(model) or spelt_out(tag or re.sub(r"\B(?=[A-Z])", "_", model))


def is_tucked_away(model: str, key: str, option_count: int) -> bool:
    if model == "NormalizedField" and key in OPTIONS_OF_TYPES:
        return True
    return key in NEVER_NEEDED or (option_count > FEW_OPTIONS and not {key, f"{model}.{key}"} & EVERYDAY)


def field_types(model: str, key: str) -> tuple[str, ...]:
    """The types that bring this option out. Others hide it."""
    return OPTIONS_OF_TYPES.get(key, ()) if model == "NormalizedField" and key not in SELDOM_SET else ()


def spelt_out(key: str) -> str:
    return key.replace("_", " ").capitalize()
