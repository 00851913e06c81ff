"""How an article is named to a person: by its key, and its title if the layout has one."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow.compute as pc

from transformations.catalogue.layout import Layout
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.parquet import StoredTable
from transformations.table.row_groups import Source
from transformations.table.supplied import SEPARATOR, key_text, positions
from transformations.table.table import Table

SHOWN_CHARACTERS = 200


def readable(keys: Text) -> Text:
    return pc.replace_substring(keys, SEPARATOR, " / ")


def titles_of(articles: Table) -> Text:
    name = Layout.of(list(articles.columns), (), (), ()).title
    return articles.columns[name].text if name else arrays.repeated("", len(articles))


def stored_titles(version: Source, key: Sequence[str], wanted: Text) -> Text:
    """Reads no other columns than the key's and the title."""
    stored = StoredTable(version)
    layout = Layout.of(stored.columns, key, (), ())
    if not layout.title:
        return arrays.repeated("", len(wanted))
    own = Table({name: stored.column(name) for name in layout.key if name in stored.columns}, np.arange(len(stored)))
    return arrays.taken(stored.column(layout.title).text, positions(wanted, key_text(own, key)))


def shown(text: Text) -> list[str]:
    cut = pc.utf8_slice_codeunits(text, 0, SHOWN_CHARACTERS + 1).to_pylist()
    return [value if len(value) <= SHOWN_CHARACTERS else value[:SHOWN_CHARACTERS] + "…" for value in cut]
