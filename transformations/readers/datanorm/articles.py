"""One row for each article that a delivery speaks of, with everything but its price."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
import pyarrow.compute as pc

from transformations.readers.datanorm.prices import Prices
from transformations.readers.datanorm.records import Files
from transformations.readers.datanorm.texts import (
    Keyed,
    both,
    chosen,
    dimension_texts,
    equal,
    last_positions,
    long_texts,
)
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.keys import first_rows, group_codes
from transformations.table.supplied import is_among

MODES = Keyed(arrays.texts("NALX"), arrays.texts(["new", "update", "delete", "renumber"]))
# The position of each field in the article's record, in versions 4 and 5.
ARTICLE = {
    "first_line": (4, 3),
    "second_line": (5, 4),
    "kind": (6, 6),
    "unit": (7, 7),
    "amount": (9, 8),
    "order_unit": (8, 5),
    "discount_group": (10, 9),
    "main_group": (11, 10),
    "text_key": (12, 23),
}
# Version 4 has these in a second record.
EXTRA = {
    "gtin": (9, 18),
    "product_group": (11, 11),
    "matchcode": (3, 12),
    "alternative_sku": (4, 14),
    "manufacturer_sku": (None, 16),
    "packaging_quantity": (13, 20),
}


@dataclass
class Articles:
    cells: dict[str, Text]
    lines: Index
    files: Index
    has_record: Mask  # the others only have a price change, a second record or a text
    prices: Prices  # of the article's own record
    has_surcharges: Mask  # or tiers

    @classmethod
    def of(cls, files: Files, changes: Prices) -> Articles:
        is_4, second = files.version == "4", files.of("B")
        is_main = files.are("A")
        if not is_4:  # its second record deletes or renumbers
            is_main |= files.are("B") & files.all.has(1, "L", "X")
        main = files.all.only(is_main)
        files.refuse(main, ~main.has(1, *"NALX"), "datanorm_damaged.flag")
        blocks, texts = long_texts(files), files.of("D")
        conditions = files.of("Z").only(~files.of("Z").has(1, "L"))
        others = [(each[2], each) for each in ([second] if is_4 else []) + [texts, conditions]] + [
            (changes.skus, changes.records)
        ]
        skus = arrays.whole(arrays.concat([own for own, _ in others]))
        further = np.flatnonzero(~is_among(skus, main[2]))
        further = further[first_rows(group_codes([arrays.taken(skus, further)], len(further)))]
        sku = arrays.whole(arrays.concat([main[2], arrays.taken(skus, further)]))
        own = np.append(np.arange(len(main)), np.full(len(further), -1))
        mode = arrays.whole(
            arrays.concat([MODES[arrays.in_slices(pc.ascii_upper, main[1])], arrays.repeated("update", len(further))])
        )
        described = np.where(np.append(main.has(1, "L", "X"), np.zeros(len(further), bool)), -1, own)

        first = main.taken(described)
        cells = {name: first[at[not is_4]] for name, at in ARTICLE.items()}
        extra = second.taken(last_positions(sku, second[2])) if is_4 else first
        for name, places in EXTRA.items():
            at = places[not is_4]
            cells[name] = arrays.repeated("", len(sku)) if at is None else extra[at]
        for name in ("gtin", "packaging_quantity"):  # an unused number is written as zeros
            cells[name] = chosen(arrays.found(cells[name], "^0+$"), "", cells[name])
        long_text = blocks[cells["text_key"]]
        cells |= {"sku": sku, "mode": mode, "title": both(cells["first_line"], cells["second_line"], " ")}
        cells["dimension_text"] = dimension_texts(files, blocks)[sku]
        cells["description"] = both(long_text, cells["dimension_text"], "\n")
        cells["missing_text"] = chosen(equal(long_text, ""), cells["text_key"], "")
        none = arrays.repeated("", len(sku))
        prices = Prices.of(files, main, sku, cells["kind"], cells["unit"], cells["amount"], none, none)
        lines = np.append(main.lines, np.concatenate([each.lines for _, each in others])[further])
        in_file = np.append(main.files, np.concatenate([each.files for _, each in others])[further])
        has_surcharges = is_among(sku, conditions[2])
        if is_4:  # the second record may give a weight of copper, and how it is charged
            is_copper = arrays.found(second[6], "[1-9]") & arrays.found(second[8], "[1-9]")
            has_surcharges |= is_among(sku, arrays.kept(second[2], is_copper))
        return cls(cells, lines, in_file, own >= 0, prices, has_surcharges)

    def __len__(self) -> int:
        return len(self.lines)

    def has_mode(self, mode: str) -> Mask:
        return equal(self.cells["mode"], mode)
