"""Gathers rows in Arrow as they stream by, with the features as pairs, and makes the table of them."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pyarrow as pa

from transformations.context import Context
from transformations.messages.message import Message
from transformations.readers.pivot import Pairs, note_nameless, spread, with_pivoted
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.table.table import Table

COLUMNS = """
    sku mode title description languages gtin ean manufacturer manufacturer_sku alternative_sku delivery_days keywords
    order_unit content_unit content_per_order_unit minimum_quantity quantity_interval price_quantity net_list_price
    net_customer_price price_types prices price_currencies price_lower_bounds price_factors tax_rates
    catalogue_currency supplier media media_purposes customs_number country_of_origin weight_kg classification_systems
    classification_groups feature_names feature_units price list_price net_price currency price_type from_quantity
    valid_from valid_until territory tax_rate price_unit price_unit_factor category category_ids images status
    etim_class eclass_class base_sku related_skus relation_types
""".split()  # noqa: SIM905
ROW = pa.struct([(name, pa.string()) for name in COLUMNS])
FLUSH_ROWS, FLUSH_PAIRS = 2_000, 100_000


class Rows:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.lines: list[int] = []
        self.feature_counts: list[int] = []
        self.waiting: list[dict[str, str]] = []
        self.names: list[str] = []
        self.values: list[str] = []
        self.done: list[tuple[pa.StructArray, Text, Text]] = []

    def __len__(self) -> int:
        return len(self.lines)

    def add(self, line: int, cells: dict[str, str], names: Sequence[str] = (), values: Sequence[str] = ()) -> None:
        self.lines.append(line)
        self.waiting.append(cells)
        self.feature_counts.append(len(names))
        self.names += names
        self.values += values
        if len(self.waiting) >= FLUSH_ROWS or len(self.names) >= FLUSH_PAIRS:
            self._flush()

    def make_room(self, count: int) -> None:
        self.context.limits.check_table(Message("the_xml_file"), len(self) + count, len(COLUMNS))

    def _flush(self) -> None:
        self.make_room(0)
        self.done.append((pa.array(self.waiting, ROW), arrays.texts(self.names), arrays.texts(self.values)))
        self.waiting, self.names, self.values = [], [], []

    def texts(self) -> dict[str, Text]:
        self._flush()
        return {name: arrays.concat([rows.field(name).fill_null("") for rows, _, _ in self.done]) for name in COLUMNS}

    def table(self, label: str, columns: dict[str, Column]) -> Table:
        """`columns` are made of `texts()`, and one for each feature follows them."""
        table = Table.from_sheet(label, columns, np.array(self.lines, np.int64)).with_origin(open_ended=True)
        rows = np.repeat(np.arange(len(self)), self.feature_counts)
        if not len(rows):
            return table
        names, values = (arrays.concat([part[position] for part in self.done]) for position in (1, 2))
        self.done = []
        note_nameless(table, rows, names, values, self.context)
        new = spread(Pairs(rows, names, Column(values), np.ones_like(rows)), len(self), len(columns), self.context)
        return with_pivoted(table, [(0, name, column) for name, column in table.columns.items()], new, set())
