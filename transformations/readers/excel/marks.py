"""What a sheet says about its cells beside their values. Each kind of workbook has a source that finds it."""

from __future__ import annotations

import html
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING, Protocol

import numpy as np
from numpy.typing import NDArray

from transformations.readers.excel.number_formats import NumberFormat

if TYPE_CHECKING:
    from transformations.readers.excel.scan import Scan

Cell = tuple[int, int]  # row and column, from 0
Address = Sequence[str | Cell] | None  # texts and cells to join; None if a formula works it out in another way


@dataclass(frozen=True)
class Font:
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    struck: bool = False


@dataclass(frozen=True)
class Style:
    format: NumberFormat
    struck: bool = False

    @property
    def changes_reading(self) -> bool:
        return self.struck or bool(self.format.masks) or self.format.passes_for_date


@dataclass(frozen=True)
class Run:
    """A stretch of a cell's text."""

    text: str
    font: Font | None = None  # None if it is the cell's

    def as_html(self) -> str:
        markup, font = html.escape(self.text, quote=False), self.font or Font()
        for tag, is_set in (("u", font.underlined), ("i", font.italic), ("b", font.bold)):
            markup = f"<{tag}>{markup}</{tag}>" if is_set and markup else markup
        return markup


def cut_into_runs(text: str, starts: Iterable[tuple[int, Font | None]]) -> list[Run]:
    """The binary kinds give the place where each font starts, counted in UTF-16 units."""
    units = text.encode("utf-16-le", "surrogatepass")
    bounds = pairwise([(0, None), *starts, (len(units), None)])
    return [Run(units[2 * start : 2 * end].decode("utf-16-le", "replace"), font) for (start, font), (end, _) in bounds]


@dataclass
class Marks:
    # Tables of the cells in the styles that were asked for: row, column, style, and the number or NaN.
    styled: list[NDArray[np.float64]] = field(default_factory=list)
    runs: dict[Cell, list[Run]] = field(default_factory=dict)
    texts: dict[Cell, str] = field(default_factory=dict)  # of the cells that the loader misreads
    errors: list[tuple[Cell, str]] = field(default_factory=list)  # those that the loader does not report
    links: dict[Cell, Address] = field(default_factory=dict)
    link_ranges: list[tuple[Cell, Cell, str]] = field(default_factory=list)
    strike_rules: set[tuple[Cell, Cell]] = field(default_factory=set)  # where a conditional format may strike out
    hidden_rows: list[range] = field(default_factory=list)
    hidden_columns: list[range] = field(default_factory=list)

    def add_link(self, first: Cell, last: Cell, target: str | None, place: str | None) -> None:
        """A link with no target only leads to another cell."""
        if target:
            self.link_ranges.append((first, last, f"{target}#{place}" if place else target))

    def add_styled(self, cells: Sequence[tuple[int, int, int, float]]) -> None:
        if cells:
            self.styled.append(np.array(cells, np.float64))


class Scanner(Protocol):
    @property
    def styles(self) -> Mapping[int, Style]: ...

    def scan(self, name: str, styles: Collection[int], *, all_runs: bool = False) -> Scan:
        """Without `all_runs`, runs may be left out where nothing is struck out."""
