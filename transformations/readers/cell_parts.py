"""What a format can take from a cell beside its value: the address of its link, or its currency."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

import pyarrow.compute as pc

from transformations.options import formats
from transformations.readers.listed import spellings
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.table.table import Table
from transformations.values.numbers import CURRENCY, DRESSED, SIGNS, SPACE

Entries = Sequence[formats.ListedColumn | None]
ADDRESS = r'(?i)^(?:\s*(?P<plain>(?:https?://|ftp://|mailto:|www\.)\S+)\s*$|=HYPERLINK\("(?P<called>[^"]*)"[,;)])'


def part_name(column: str, take: str) -> str:
    """What the reader calls the column that holds this part of another's cells."""
    return column if take == "value" else f"{column} ({take})"


def sources_of(table: Table, entries: Entries, take: str) -> list[str]:
    """The table's columns of which the format takes this part."""
    named = (entry for entry in entries if entry and entry.name and entry.take == take)
    found = (table.names.find(*spellings(entry)) for entry in named)
    return list(dict.fromkeys(filter(None, found)))


def with_currencies(table: Table, entries: Entries) -> Table:
    """For files whose cells are only text. It takes the addresses too."""
    return with_parts(table, entries, {}, {})


def with_parts(table: Table, entries: Entries, links: Mapping[str, Text], currencies: Mapping[str, Text]) -> Table:
    """Adds the parts that the format takes. What a workbook says of a column's cells goes before their text."""
    for name in sources_of(table, entries, "link"):
        written = _groups(table.columns[name].text, ADDRESS, "plain", "called")
        addresses = pc.coalesce(links[name], written) if name in links else written
        table = table.with_column(part_name(name, "link"), Column(addresses, cells=(name,)))
    for name in sources_of(table, entries, "currency"):
        table = with_currency_apart(table, name, currencies.get(name, ""))
    return table


def with_currency_apart(table: Table, name: str, formatted: Text | str) -> Table:
    """`formatted` is the currency of the cells whose text has none."""
    column = table.columns[name]
    written = currencies_in(column.text)
    amounts = arrays.patched(column.text, arrays.filled(written), _without_currency)
    codes = Column(pc.if_else(arrays.filled(written), written, formatted), cells=(name,))
    return table.with_column(name, column.with_text(amounts)).with_column(part_name(name, "currency"), codes)


def currency_code(sign: str) -> str:
    """Empty for what is no currency."""
    is_currency = sign and arrays.found(arrays.texts([sign]), f"^{CURRENCY}$")[0]
    return SIGNS.get(sign.upper(), sign.upper()) if is_currency else ""


def currencies_in(text: Text) -> Text:
    """The code of each amount's currency."""
    return arrays.each_distinct(_groups(arrays.trimmed(text), DRESSED, "before", "after"), currency_code)


def _groups(text: Text, pattern: str, *names: str) -> Text:
    parts = pc.extract_regex(text, pattern)
    return arrays.joined(*(pc.struct_field(parts, name) for name in names)).fill_null("")


def _without_currency(amounts: Text) -> Text:
    return pc.replace_substring_regex(arrays.trimmed(amounts), rf"^([-+−]?){CURRENCY}{SPACE}|{SPACE}{CURRENCY}$", r"\1")
