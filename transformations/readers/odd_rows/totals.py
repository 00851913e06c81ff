"""Totals and subtotals. The label makes a row a suspect, and its sum proves it."""

from __future__ import annotations

import re
from functools import cache

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.context import Context
from transformations.messages.message import Message
from transformations.names import fold
from transformations.options.reading import Reading
from transformations.readers.cell_kinds import Kind, is_figure, kind_of
from transformations.readers.odd_rows.body import Body, Cells
from transformations.readers.odd_rows.headers import UNIT
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.table import Table

HINT = "(?i)tota|sum|somme|gesamt|ergebnis|bertrag"
WORD = (
    r"(?:(?:grand |sub[- ]?|sous[- ]|montant )?total[es]?|totaux|totaal|(?:gesamt|end|zwischen|netto|brutto)?summe"
    r"|somme|(?:ins)?gesamt(?:ergebnis|betrag|wert|preis)?|(?:teil)?ergebnis|sum|übertrag)"
)
QUALIFIER = "g[ée]n[ée]ral|ht|ttc|net|netto|brutto|gross|gesamt|eur|€|amount|value|wert|betrag"
TOTAL = re.compile(rf"\W*{WORD}(?: (?:{QUALIFIER}))?\W*(?:[:(].*)?")
GROUP_TOTAL = re.compile(rf"\W*{WORD}\W.*|.*\W{WORD}\W*")
COUNT = re.compile(r"[0-9]+ (?:items?|articles?|artikel|positionen|products?|produkte|produits?|lines|rows|lignes)")
TAX = re.compile(r"\b(?:vat|tax|mwst|ust|mehrwertsteuer|tva)\b")
CODES = (Kind.CODE, Kind.FIGURE)
LAST_ROWS = 6
OUTER_GROUPS = 200  # how many subtotals a total may span, short of the whole table


def settle_totals(body: Body, reading: Reading, context: Context) -> Table:
    table = body.table
    if reading.totals == "keep" or len(body.texts) < 2:
        return table
    suspects = _labelled(body)
    if not suspects:
        return table
    sums = Sums(body, [position for position, _ in suspects])
    proven, doubtful = body.mask(()), body.mask(())
    for position, cells in suspects:
        is_plain = any(TOTAL.fullmatch(fold(cell)) for cell in cells)
        is_sparse = any(not cells[column].strip() for column in body.usually_filled)
        is_bare = len(_words(cells)) == 1
        # A name such as Total Care Oil is no label where the article numbers are not missing.
        lacks_code = any(
            body.kinds[n] in CODES and body.kind_at(n, cells[n]) not in CODES for n in body.usually_filled[:1]
        )
        added = sums.rows_added_up(position, cells)
        if is_bare and (is_plain or lacks_code):
            proven[position] = added > 0
            doubtful[position] = not added and (is_plain or any(map(is_figure, cells)))
        elif added > 1 and (is_bare or is_plain or lacks_code):
            (proven if is_sparse else doubtful)[position] = True
        if not proven[position] and not doubtful[position]:
            sums.is_article(position)
    if (proven | doubtful).any():
        doubtful |= _taxes(body, int((proven | doubtful).argmax())) & ~proven
    rest = Body(context.pass_over(table, proven, Message("total_row")), body.after_gaps)
    keys = ("total_row.unproven", "total_row.skipped")
    return rest.skip_or_ask(doubtful[~proven], "totals", reading.totals, keys, context)


def _words(cells: Cells) -> list[str]:
    folded = (fold(cell) for cell in cells if cell.strip() and not is_figure(cell))
    return [cell for cell in folded if not (UNIT.fullmatch(cell) or COUNT.fullmatch(cell) or cell in "-–")]


def _labelled(body: Body) -> list[tuple[int, Cells]]:
    """Rows with a total's label and no article number. In a wide table, only the last and the sparse are searched."""
    length = len(body.table)
    rows = np.full(length, len(body.usually_filled) <= 2 or length < 5_000)
    rows[-LAST_ROWS:] = True
    for position in body.usually_filled[:4]:
        rows |= ~arrays.filled(body.texts[position])
    hinted = np.zeros(int(rows.sum()), bool)
    for text in body.texts if len(hinted) < 20_000 else body.texts[:2]:
        hinted |= arrays.found(arrays.kept(text, rows), HINT)
    positions = np.flatnonzero(rows)[hinted].tolist()
    return [
        (position, cells)
        for position, cells in zip(positions, body.cells(positions), strict=True)
        if _has_label(body, cells)
    ]


def _has_label(body: Body, cells: Cells) -> bool:
    labels = (
        n for n, cell in enumerate(cells) if TOTAL.fullmatch(fold(cell[:80])) or GROUP_TOTAL.fullmatch(fold(cell[:80]))
    )
    if (label := next(labels, None)) is None:
        return False
    kinds = [Kind.TEXT if COUNT.fullmatch(fold(cell)) else body.kind_at(n, cell) for n, cell in enumerate(cells)]
    own_codes = [n for n, kind in enumerate(kinds) if kind is Kind.CODE and body.kinds[n] is Kind.CODE and n != label]
    is_code_itself = (
        kinds[label] is body.kinds[label] is Kind.CODE
        and not TOTAL.fullmatch(fold(cells[label]))
        and " " not in cells[label]
    )
    return not own_codes and not is_code_itself and Kind.FIGURE not in kinds[:label] and len(_words(cells)) <= 2


def _taxes(body: Body, first_total: int) -> Mask:
    """Lines such as `VAT 19%` between the totals at the end."""
    last = range(max(first_total, len(body.table) - LAST_ROWS), len(body.table))
    bare = ((position, _words(cells), cells) for position, cells in zip(last, body.cells(last), strict=True))
    return body.mask(
        n for n, words, cells in bare if len(words) == 1 and TAX.search(words[0]) and any(map(is_figure, cells[1:]))
    )


class Sums:
    """Running sums of each column of figures, without the suspects, under both decimal marks."""

    def __init__(self, body: Body, suspects: list[int]) -> None:
        self.body, self.suspects, self.articles = body, body.mask(suspects), list[int]()
        self.starts = [0]
        self.figures = cache(self._figures)

    def is_article(self, position: int) -> None:
        self.starts.pop()
        self.articles.append(position)

    def rows_added_up(self, position: int, cells: Cells) -> int:
        """How many rows one of this row's figures is the sum of; 0 if none is a sum. Rows come in their order."""
        starts = np.array([0, *self.starts[-OUTER_GROUPS:]])
        self.starts.append(position + 1)
        most = 0
        for column in (n for n, cell in enumerate(cells) if kind_of(cell) is Kind.FIGURE):
            for mark in ".,":
                values, sums, counts = self.figures(column, mark)
                # A group starts at the top, below an earlier total, or below a row with no figure.
                groups = np.append(starts, self._run_start(values, position))
                extra = [row for row in self.articles[-OUTER_GROUPS:] if not np.isnan(values[row])]
                found = sums[position] - sums[groups] + sum(values[row] * (groups <= row) for row in extra)
                added = counts[position] - counts[groups] + sum((groups <= row) * 1 for row in extra)
                if not counts[position]:  # a total may stand above its rows
                    found, added = sums[-1:], counts[-1:]
                right = np.isclose(found, values[position], rtol=1e-10, atol=0.0051) & (values[position] != 0)
                most = max(most, int(added[right].max(initial=0)))
        return most

    @staticmethod
    def _run_start(values: NDArray[np.float64], position: int) -> int:
        start = max(position - 1_000, 0)
        return start + int(np.flatnonzero(np.isnan(values[start:position])).max(initial=-1)) + 1

    def _figures(self, column: int, mark: str) -> tuple[NDArray[np.float64], NDArray[np.float64], NDArray[np.int64]]:
        values = _as_floats(self.body.texts[column], mark)
        counted = ~np.isnan(values) & ~self.suspects
        return values, np.append(0, np.cumsum(np.where(counted, values, 0))), np.append(0, np.cumsum(counted))


def _as_floats(text: Text, mark: str) -> NDArray[np.float64]:
    """NaN for what is no number with this decimal mark. Close enough to prove a sum, and never written out."""

    def parsed(values: Text) -> Text:
        bare = pc.replace_substring_regex(values, r"[€$£\s\x{a0}\x{202f}']|EUR|USD|GBP|CHF|[.,]-$", "")
        group = "," if mark == "." else "."
        valid = pc.match_substring_regex(
            bare, rf"^-?(?:[0-9]+|[0-9]{{1,3}}(?:[{group}][0-9]{{3}})+)(?:[{mark}][0-9]+)?$"
        )
        plain = pc.replace_substring(pc.replace_substring(bare, group, ""), mark, ".")
        return pc.if_else(valid, plain, "nan").cast(pa.float64())

    return np.asarray(arrays.on_distinct(text, parsed).to_numpy(zero_copy_only=False))
