"""Which live records an update deletes, and whether it names a product of which the list has only variants."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from transformations.options.stage import Target
from transformations.table import arrays
from transformations.table.arrays import Mask
from transformations.table.keys import record_codes
from transformations.table.list_update import Update
from transformations.table.table import Table
from transformations.versions.pairing import column_or_empty


def deleted_rows(update: Update, old: Table, key: Sequence[str]) -> tuple[Mask, Mask]:
    """The live rows that go, and the deletions that name none."""
    if not update.deleted:
        return np.zeros(len(old), bool), np.zeros(0, bool)
    count = len(next(iter(update.deleted.values())))
    own = {name: update.deleted.get(name) for name in key}
    both = {
        name: arrays.concat([column_or_empty(old, name).text, arrays.repeated("", count) if text is None else text])
        for name, text in own.items()
    }
    live, named = np.split(record_codes(both, len(old) + count), [len(old)])
    return np.isin(live, named), ~np.isin(named, live)


def product_of_variants(old: Table, added: Table, update: Update, unmatched: Mask, target: Target) -> str:
    name = target.key[0]
    codes = [column_or_empty(added, name).text]
    codes += [arrays.kept(update.deleted[name], unmatched)] if name in update.deleted else []
    return _first_with_variants(arrays.whole(arrays.concat(codes)), column_or_empty(old, name).text)


def _first_with_variants(codes: arrays.Text, live: arrays.Text) -> str:
    """A variant's code starts with its product's, and an update may name only the product."""
    if not len(codes) or not len(live):
        return ""
    wanted = arrays.kept(codes, arrays.filled(codes)).to_numpy(zero_copy_only=False)
    ordered = np.append(arrays.whole(live).sort().to_numpy(zero_copy_only=False), "")
    following = ordered[np.searchsorted(ordered[:-1], wanted, "right")]
    return next((code for code, after in zip(wanted, following, strict=True) if after.startswith(code)), "")
