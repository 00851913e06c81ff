"""Draws the comparisons as one bar chart."""

from __future__ import annotations

from collections.abc import Sequence
from pathlib import Path

from matplotlib.figure import Figure

from benchmarks import targets


def draw(figures: Sequence[targets.Figure], target: Path) -> None:
    ratios = {
        f"{f.workload.split(',')[0]} · {f.against.split(':')[0]}".replace("`", ""): f.ratio for f in figures if f.ratio
    }
    figure = Figure(figsize=(9, 0.42 * len(ratios) + 1), layout="constrained")
    axes = figure.subplots()
    bars = axes.barh(list(ratios), [ratio - 1 for ratio in ratios.values()], left=1, color="#417690")
    axes.bar_label(bars, [f"{ratio:.1f}×" for ratio in ratios.values()], padding=4)
    axes.axvline(1, color="#666666", linewidth=1, linestyle="--")
    axes.set_xlabel("The peer's time divided by SDM's. Right of the dashed line, SDM is faster.")
    axes.invert_yaxis()
    axes.set_xscale("log")
    axes.set_xlim(0.3, 1.6 * max(ratios.values()))
    axes.xaxis.set_major_formatter("{x:g}×")
    axes.set_xticks([0.5, 1, 2, 5])
    axes.minorticks_off()
    axes.spines[["top", "right"]].set_visible(False)
    figure.savefig(target, dpi=110)
