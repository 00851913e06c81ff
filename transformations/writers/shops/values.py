"""Numbers, flags and lists in the spelling that importers read."""

from __future__ import annotations

import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.writers.shops.articles import Articles
from transformations.writers.typed import type_of

MAY_BE_THOUSANDS = r"^-?[1-9][0-9]{0,2}\.[0-9]{3}$"


def number(articles: Articles, name: str, column: Column, digits: int | None = None) -> Text:
    """`digits` are the decimals that the importer keeps."""
    text = arrays.trimmed(column.text)
    is_plain = arrays.found(text, r"^(?:-?[0-9]+(?:\.[0-9]+)?)?$") & ~arrays.found(text, MAY_BE_THOUSANDS)
    articles.refuse(~is_plain & ~column.numbers, "shop.not_a_number", name=name, value=text)
    if digits is not None:
        longer = arrays.found(text, rf"\.[0-9]{{{digits}}}0*[1-9]")
        articles.refuse(
            longer, "shop.too_precise" if digits else "shop.not_whole", name=name, value=text, digits=digits
        )
    return pc.replace_substring_regex(text, r"\.0+$", "") if digits == 0 else text


def with_digits_for_flags(column: Column) -> Text:
    if type_of(column) != "boolean":
        return column.text
    return pc.replace_substring(pc.replace_substring(column.text, "true", "1"), "false", "0")


def comma_list(articles: Articles, name: str, text: Text) -> Text:
    """For an importer that cannot escape a comma. A cell that has only commas is such a list already."""
    articles.refuse(arrays.found(text, r"(?s),.*\||\|.*,"), "shop.comma", name=name, value=text)
    return with_commas(text, ",")


def with_commas(text: Text, separator: str) -> Text:
    return pc.replace_substring_regex(pc.utf8_trim(text, "| "), r"\s*\|[\s|]*", separator)
