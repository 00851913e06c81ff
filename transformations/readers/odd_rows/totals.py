"""Totals and subtotals. The label makes a row a suspect, and its sum proves it."""

from __future__ import annotations

import re
from collections.abc import Sequence

import numpy as np

from transformations.context import Context
from transformations.messages.message import Message
from transformations.names import fold
from transformations.options.reading import Reading
from transformations.readers.cell_kinds import Kind, is_figure
from transformations.readers.odd_rows.body import Body, Cells
from transformations.readers.odd_rows.sums import OUTER_GROUPS, Sums
from transformations.readers.odd_rows.units import UNIT
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.table import Table

HINT = "(?i)tota|sum|somme|gesamt|ergebnis|bertrag|betrag|warenwert"
WORD = (
    r"(?:(?:grand |sub[- ]?|sous[- ]|montant )?total[es]?|totaux|totaal|(?:gesamt|end|zwischen|netto|brutto)?summe"
    r"|somme|(?:ins)?gesamt(?:ergebnis|betrag|wert|preis)?|(?:teil)?ergebnis|sum|übertrag"
    r"|(?:netto|brutto|rechnungs|end)betrag|warenwert)"
)
QUALIFIER = "g[ée]n[ée]ral|ht|ttc|net|netto|brutto|gross|gesamt|eur|€|amount|value|wert|betrag"
TOTAL = re.compile(rf"\W*{WORD}(?: (?:{QUALIFIER}))?\W*(?:[:(].*)?")
GROUP_TOTAL = re.compile(rf"\W*{WORD}\W.*|.*\W{WORD}(?: (?:{QUALIFIER}))?\W*(?:\(.*)?")
COUNT = re.compile(r"[0-9]+ (?:items?|articles?|artikel|positionen|products?|produkte|produits?|lines|rows|lignes)")
TAX = re.compile(r"\b(?:vat|tax|mwst|ust|mehrwertsteuer|tva)\b")
CODES = (Kind.CODE, Kind.FIGURE)
LAST_ROWS = 6
SEARCHED_ROWS = 20_000  # in all their columns


def settle_totals(body: Body, reading: Reading, context: Context) -> Table:
    table = body.table
    if reading.totals == "keep" or len(body.texts) < 2:
        return table
    bare = _unlabelled(body)
    suspects = sorted([*_labelled(body), *bare.items()])
    if not suspects:
        return table
    sums = Sums(body, [position for position, _ in suspects])
    proven, doubtful = body.mask(()), body.mask(())
    for position, cells in suspects:
        is_plain = any(TOTAL.fullmatch(fold(cell)) for cell in cells)
        is_sparse = any(not cells[column].strip() for column in body.usually_filled)
        is_bare = len(_words(cells)) == 1
        # A name such as Total Care Oil is no label where the article numbers are not missing.
        lacks_code = _lacks_code(body, cells)
        added = sums.rows_added_up(position, cells)
        if position in bare:
            # A quantity or a price is now and then the sum of the two above it.
            doubtful[position] = added > 2 or (added == 2 and any(doubtful[other] for other in bare))
        elif is_bare and (is_plain or lacks_code):
            proven[position] = added > 0
            doubtful[position] = not added and (is_plain or any(map(is_figure, cells)))
        elif added > 1 and (is_bare or is_plain or lacks_code):
            (proven if is_sparse else doubtful)[position] = True
        if not proven[position] and not doubtful[position]:
            sums.is_article(position)
    if (proven | doubtful).any():
        doubtful |= _closing_lines(body, int((proven | doubtful).argmax())) & ~proven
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
    rows |= body.empty_in(body.usually_filled[:4])
    places = np.flatnonzero(rows)
    if len(places) < SEARCHED_ROWS:
        return _labelled_among(body, rows, body.texts)
    # Of so many, those at either end show in which further columns the labels stand.
    ends = _labelled_among(body, body.mask([*places[: SEARCHED_ROWS // 4], *places[-LAST_ROWS:]]), body.texts)
    columns = {0, 1, *(n for _, cells in ends for n, cell in enumerate(cells) if re.search(HINT, cell))}
    return _labelled_among(body, rows, [body.texts[n] for n in columns])


def _labelled_among(body: Body, rows: Mask, searched: Sequence[Text]) -> list[tuple[int, Cells]]:
    positions = np.flatnonzero(rows)
    if len(positions) > 2 * LAST_ROWS:
        cells = arrays.concat([arrays.kept(text, rows) for text in searched])  # so the pattern is compiled once
        positions = positions[arrays.found(cells, HINT).reshape(len(searched), -1).any(axis=0)]
    return [
        (position, cells)
        for position, cells in zip(positions.tolist(), body.cells(positions.tolist()), strict=True)
        if any(map(re.compile(HINT).search, cells)) and _has_label(body, cells)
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


def _unlabelled(body: Body) -> dict[int, Cells]:
    """Rows of nothing but figures, where the others start with a name or a number. Only a sum makes them suspects."""
    if not body.usually_filled:
        return {}
    positions = np.flatnonzero(body.empty_in(body.usually_filled[:1])).tolist()
    if 3 * len(positions) > len(body.table) or len(positions) > OUTER_GROUPS:
        positions = [position for position in positions[-1:] if position == len(body.table) - 1]
    rows = zip(positions, body.cells(positions), strict=True)
    return {position: cells for position, cells in rows if not _words(cells) and any(map(is_figure, cells))}


def _closing_lines(body: Body, first_total: int) -> Mask:
    """Lines such as `VAT 19%` or `Average` among the totals at the end."""
    last = range(max(first_total, len(body.table) - LAST_ROWS), len(body.table))
    found, is_at_end = [], True
    for position, cells in reversed(list(zip(last, body.cells(last), strict=True))):
        words, is_sparse = _words(cells), any(not cells[column].strip() for column in body.usually_filled)
        is_at_end = is_at_end and is_sparse and (len(words) < 2 or _lacks_code(body, cells))
        is_closing = is_at_end and _lacks_code(body, cells)
        if len(words) == 1 and (TAX.search(words[0]) or is_closing) and any(map(is_figure, cells[1:])):
            found.append(position)
    return body.mask(found)


def _lacks_code(body: Body, cells: Cells) -> bool:
    return any(body.kinds[n] in CODES and body.kind_at(n, cells[n]) not in CODES for n in body.usually_filled[:1])
