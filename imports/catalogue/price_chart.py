"""Lays out a price over time as a line of steps: a price holds until the next one."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from math import isfinite

from transformations.catalogue.article import PricePoint

LEFT, RIGHT, TOP, BOTTOM = 90, 620, 16, 156  # of the plot, in the picture's own units


@dataclass(frozen=True)
class Step:
    since: datetime
    text: str
    x: int
    y: int | None  # None while there was no price


@dataclass(frozen=True)
class Chart:
    steps: list[Step]
    path: str
    levels: list[Step]  # the highest price and the lowest


def price_chart(points: Sequence[PricePoint], now: datetime) -> Chart | None:
    amounts = [float(point.amount or "nan") for point in points]
    if not (drawn := list(filter(isfinite, amounts))):
        return None
    times, low, high = [datetime.fromisoformat(point.since) for point in points], min(drawn), max(drawn)
    first, span = min(times), max((max(now, *times) - min(times)).total_seconds(), 1)
    steps, path = list[Step](), ""
    for point, time, amount in zip(points, times, amounts, strict=True):
        x = round(LEFT + (RIGHT - LEFT) * (time - first).total_seconds() / span)
        share = (amount - low) / (high - low) if high > low else 0.5
        y = round(BOTTOM - (BOTTOM - TOP) * share) if isfinite(amount) else None
        goes_on = bool(steps) and steps[-1].y is not None
        path += (f"H{x}" if goes_on else "") + ("" if y is None else f"V{y}" if goes_on else f"M{x} {y}")
        steps.append(Step(time, point.text, x, y))
    levels = [steps[amounts.index(amount)] for amount in dict.fromkeys((high, low))]
    return Chart(steps, path + ("" if steps[-1].y is None else f"H{RIGHT}"), levels)
