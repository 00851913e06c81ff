"""Changes in percent: their size, and the bars of the chart that shows how they are spread."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.catalogue.guards import amounts
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column

Floats = NDArray[np.float64]  # NaN where there is no number

# A change on an edge belongs to the bar nearer zero, as one on a guard's limit passes.
FALLS = (5, 10, 20, 30, 50, 90)
RISES = (5, 10, 15, 20, 30, 50, 100, 500)
EDGES = (*(-edge for edge in reversed(FALLS)), 0, *RISES)
OTHER = len(EDGES) + 1  # the last bar, for what has no percentage: a unit, or a price that is now empty
BARS = OTHER + 1


def as_floats(decimals: Text) -> Floats:
    filled = pc.if_else(pc.equal(decimals, ""), pa.scalar(None, pa.string()), decimals)
    return np.array(filled.cast(pa.float64()).to_numpy(zero_copy_only=False), np.float64)


def values_of(column: Column) -> Floats:
    return as_floats(amounts(column))


def percents(old: Floats, new: Floats) -> Floats:
    """As a guard words it, without its exact and slow division. A tiny fall is a negative zero."""
    with np.errstate(all="ignore"):
        tenths = (new - old) / np.abs(old) * 1000
        rounded = np.copysign(np.floor(np.abs(tenths) + 0.5 + 1e-9), tenths) / 10
    return np.where(np.isfinite(rounded), rounded, np.nan)


def as_texts(percent: Floats) -> Text:
    def written(distinct: Text) -> Text:
        return arrays.texts("" if np.isnan(value) else f"{value:.1f}" for value in distinct.to_numpy())

    return arrays.on_distinct(pa.array(percent + 0.0), written)


def bars_of(percent: Floats) -> Index:
    size = np.abs(percent)
    falling, rising = len(FALLS) - np.searchsorted(FALLS, size), len(FALLS) + 1 + np.searchsorted(RISES, size)
    return np.where(np.isnan(percent), OTHER, np.where(np.signbit(percent), falling, rising))


def counts_of(bars: Index) -> list[int]:
    return [int(count) for count in np.bincount(bars, minlength=BARS)]


def severity(percent: Floats) -> Floats:
    """A hundredth weighs as much as a hundredfold, and what has no percentage comes before both."""
    factor = np.maximum(1 + percent / 100, 1e-6)
    return np.where(np.isnan(percent), np.inf, np.abs(np.log(factor)))
