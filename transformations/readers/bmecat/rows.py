"""Gathers rows in Arrow as they stream by, with the features as pairs, and makes the table of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa

from transformations.context import Context
from transformations.messages.message import Message
from transformations.readers.pivot import Pairs, note_nameless, spread, with_pivoted
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.spool import spooled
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


@dataclass(frozen=True)
class Block:
    lines: Index
    cells: dict[str, Text]
    feature_counts: Index
    names: Text
    values: Text

    def spooled(self) -> Block:
        cells = {name: spooled(text) for name, text in self.cells.items()}
        return replace(self, cells=cells, names=spooled(self.names), values=spooled(self.values))


class Rows:
    def __init__(self, context: Context) -> None:
        self.context = context
        self.blocks: list[Block] = []
        self.count = self.pairs = 0  # of the pairs, only those in blocks
        self.waiting: list[tuple[int, int, dict[str, str]]] = []
        self.names: list[str] = []
        self.values: list[str] = []

    def __len__(self) -> int:
        return self.count

    def add(self, line: int, cells: dict[str, str], names: Sequence[str] = (), values: Sequence[str] = ()) -> None:
        self.count += 1
        self.waiting.append((line, len(names), cells))
        self.names += names
        self.values += values
        if len(self.waiting) >= FLUSH_ROWS or len(self.names) >= FLUSH_PAIRS:
            self._flush()

    def make_room(self, count: int) -> None:
        rows, what = len(self) + count, Message("the_xml_file")
        self.context.limits.check_table(what, rows, len(COLUMNS))
        self.context.limits.check_filled(what, rows * len(COLUMNS) + self.pairs)

    def _flush(self) -> None:
        self.pairs += len(self.names)
        self.make_room(0)
        lines, counts, rows = zip(*self.waiting, strict=True) if self.waiting else ((), (), ())
        cells = {name: text.fill_null("") for name, text in zip(COLUMNS, pa.array(rows, ROW).flatten(), strict=True)}
        numbers = np.array([lines, counts], np.int64)
        self.blocks.append(Block(numbers[0], cells, numbers[1], arrays.texts(self.names), arrays.texts(self.values)))
        self.waiting, self.names, self.values = [], [], []

    def hand_over(self) -> list[Block]:
        self._flush()
        blocks, self.blocks, self.count, self.pairs = self.blocks, [], 0, 0
        return blocks

    def take_over(self, blocks: list[Block]) -> None:
        self.blocks += [block.spooled() for block in blocks]
        self.count += sum(len(block.lines) for block in blocks)
        self.pairs += sum(len(block.names) for block in blocks)
        self.make_room(0)

    def texts(self) -> dict[str, Text]:
        self._flush()
        return {name: arrays.concat([block.cells[name] for block in self.blocks]) for name in COLUMNS}

    def table(self, label: str, columns: dict[str, Column]) -> Table:
        """`columns` are made of `texts()`, and one for each feature follows them."""
        blocks, self.blocks = self.blocks, []
        table = Table.from_sheet(label, columns, np.concatenate([block.lines for block in blocks]))
        table = table.with_origin(open_ended=True)
        rows = np.repeat(np.arange(len(self)), np.concatenate([block.feature_counts for block in blocks]))
        if not len(rows):
            return table
        names, values = arrays.concat([each.names for each in blocks]), arrays.concat([each.values for each in blocks])
        note_nameless(table, rows, names, values, self.context)
        new = spread(Pairs(rows, names, Column(values), np.ones_like(rows)), len(self), len(columns), self.context)
        return with_pivoted(table, [(0, name, column) for name, column in table.columns.items()], new, set())
