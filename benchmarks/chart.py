"""Draws the comparisons as one bar chart."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks.against_peers import Comparison


def draw(comparisons: Sequence[Comparison], target: Path) -> None:
    figure = Figure(figsize=(9, 0.42 * len(comparisons) + 1), layout="constrained")
    axes = figure.subplots()
    labels = [f"{c.workload.split(',')[0]} · {c.peer}" for c in comparisons]
    bars = axes.barh(labels, [c.ratio - 1 for c in comparisons], left=1, color="#417690")
    axes.bar_label(bars, [f"{c.ratio:.1f}×" for c in comparisons], padding=4)
    axes.axvline(1, color="#666666", linewidth=1, linestyle="--")
    axes.set_xlabel("The peer's time divided by SDM's. Right of the dashed line, SDM is faster.")
    axes.invert_yaxis()
    axes.set_xscale("log")
    axes.set_xlim(0.3, 1.6 * max(c.ratio for c in comparisons))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(target, dpi=110)
