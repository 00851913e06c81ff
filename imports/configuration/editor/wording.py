"""The form's plain words for JSON keys, and which options it shows at first.

All of it is optional: an option that is not named here gets a label made from its key, under More options.
An entry "Model.key" wins over a bare "key".
"""

import re

LABELS = {
    "aliases": "Other names",
    "default": "If empty",
    "drop_duplicated_columns": "Drop repeated columns",
    "error": "Message",
    "escape_formulas": "Guard against formulas",
    "exceptions": "Other sources for certain files",
    "exclude": "Leave out",
    "factor": "Multiply by",
    "ffill_columns": "Fill down",
    "fill": "Fill with",
    "force": "Empty if not found",
    "how": "Rows to keep",
    "identifies": "Needed to fit",
    "input_format": "Date spelling",
    "keep_unmapped": "Keep the other columns",
    "left_on": "Earlier key columns",
    "multiple": "Also inside the text",
    "name_from": "Names from",
    "name_mode": "Name columns by",
    "on": "Key columns",
    "options": "Allowed values",
    "read_rich_text_formatting": "Keep bold and italics",
    "remove_ns": "Ignore namespaces",
    "repeat": "Several values",
    "requirement_level": "Value is",
    "right_on": "Key columns here",
    "root_paths": "Record paths",
    "skip_rows": "Rows to skip",
    "substitution": "Replace with",
    "transpose": "Headers run down",
    "value_from": "Values from",
    "ExtractedField.options": "Words to look for",
    "FieldException.format": "Files read by the input format",
    "FieldException.with_columns": "Files with these columns",
    "FieldException.without_columns": "Files without these columns",
    "ComputeStep.drop": "Columns to remove",
    "DeduplicateStep.differing": "A repeat that differs",
    "FilterStep.keep": "Keep rows where",
    "LookupStep.found": "If it is in the list",
    "LookupStep.missing": "If it is not in the list",
    "LookupStep.take": "Columns to take",
    "Sheet.name": "Sheet name",
}
NOUNS = {
    "aliases": "name",
    "drop": "column",
    "exclude": "path",
    "left_on": "column",
    "on": "column",
    "options": "value",
    "right_on": "column",
    "take": "column",
}
CHOICES = {
    "ascii": "ASCII only",
    "dotall": "Dot takes line breaks",
    "ignorecase": "Ignore case",
    ".": "Point (1.5)",
    ",": "Comma (1,5)",
    "gtin": "GTIN (EAN)",
    "string": "Text",
    "boolean": "Yes or no",
}
SIDES = {"LookupStep.on": ("Column here", "Column in the list")}  # of a map's rows
TITLES = {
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
    *("columns", "encoding", "fields", "from", "how", "join", "keep_unmapped", "name", "on", "pattern"),
    *("requirement_level", "separator", "skip_rows", "substitution", "type", "unique_columns"),
    *("ListedColumn.value_from", "MappingStep.transformations", "NormalizationStep.transformations"),
    *("ExtractedField.options", "CsvOutput.decimal_separator", "LookupStep.take", "LookupStep.missing"),
}
NEVER_NEEDED = {"remove_ns"}
FEW_OPTIONS = 3  # So few are quicker to read than to unfold.


def label(model: str, key: str) -> str:
    return LABELS.get(f"{model}.{key}") or LABELS.get(key) or _spelt_out(key)


def noun(key: str) -> str:
    return NOUNS.get(key) or key.rpartition("_")[2].removesuffix("s")


def choice(value: str) -> str:
    return CHOICES.get(value) or _spelt_out(value)


def title(model: str, tag: str | None) -> str:
    return TITLES.get(model) or _spelt_out(tag or re.sub(r"\B(?=[A-Z])", "_", model))


def is_tucked_away(model: str, key: str, option_count: int) -> bool:
    return key in NEVER_NEEDED or (option_count > FEW_OPTIONS and not {key, f"{model}.{key}"} & EVERYDAY)


def _spelt_out(key: str) -> str:
    return key.replace("_", " ").capitalize()
