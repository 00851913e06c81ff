"""Lays out the chart of changes in percent, which spread.html draws."""

from collections.abc import Callable, Sequence
from typing import Any

from django.utils.translation import gettext as _

from imports.suppliers.templatetags.percentages import signed
from transformations.catalogue.spread import BARS, EDGES, OTHER

STEP, TALLEST, SHORTEST, BASE = 52, 120, 3, 140  # one slip must show beside 50,000 ordinary changes


def bar_label(bar: int) -> str:
    if bar == OTHER:
        return _("Changes without a percentage")
    if bar == 0:
        return _("Falls of more than {low}%").format(low=-EDGES[0])
    if bar == len(EDGES):
        return _("Rises of more than {low}%").format(low=EDGES[-1])
    low, high = sorted(map(abs, EDGES[bar - 1 : bar + 1]))
    words = _("Rises of {low} to {high}%") if EDGES[bar] > 0 else _("Falls of {low} to {high}%")
    return words.format(low=low, high=high)


def chart(
    passed: Sequence[int] | None,
    held: Sequence[int],
    address: Callable[[int], str] | None = None,
    chosen: int | None = None,
) -> dict[str, Any]:
    totals = [sum(counts) for counts in zip(passed or [0] * BARS, held, strict=True)]

    def height(count: int) -> int:
        return max(round(count * TALLEST / max(totals)), SHORTEST) if count else 0

    bars = []
    for bar, total in enumerate(totals):
        if total:
            lower, upper = height(total - held[bar]), height(held[bar])
            bars.append(
                {
                    "x": bar * STEP + (STEP // 4 if bar == OTHER else 0),
                    "label": bar_label(bar),
                    "total": total,
                    "held": held[bar],
                    "lower": {"y": BASE - lower, "height": lower},
                    "upper": {"y": BASE - lower - upper, "height": upper},
                    "address": address(bar) if address else "",
                    "is_chosen": bar == chosen,
                }
            )
    edges = [((n + 1) * STEP, signed(edge)) for n, edge in enumerate(EDGES)]
    return {"bars": bars, "edges": edges, "zero": (EDGES.index(0) + 1) * STEP, "is_divided": passed is not None}
