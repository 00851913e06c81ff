"""Struck-out rows, cells and text. Some suppliers withdraw things that way, and others only mark them."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Mapping

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.options.cell_reading import CellReading
from transformations.readers.excel.marks import Run, Style
from transformations.readers.excel.placing import Placing
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.table import Table

SHOWN_ROWS, SHOWN_CELLS = 3, 4
IDENTIFYING = re.compile(
    r"(?i)(?:sku|id|r[eé]f(?:[eé]rence)?|code|(?:art(?:ikel|icle)?|item|part|produ[ck]t|bestell|material|order)"
    r"[\s._-]*(?:nr|no|n°|#|nummer|number|code|id|ref))\.?"
)


def settle_struck_out(
    table: Table,
    placing: Placing,
    styles: Mapping[int, Style],
    used: Collection[str],
    answer: str | None,
    context: Context,
) -> Table:
    if answer == "keep" or not (rest := _what_is_left(table, placing, styles)):
        return table
    rows = _struck_rows(table, placing, {name: arrays.as_mask(pc.equal(text, "")) for name, text in rest.items()})
    rest = {name: text for name, text in rest.items() if name in used}
    cells = np.logical_or.reduce([rows, *(arrays.as_mask(text.is_valid()) for text in rest.values())]) & ~rows
    skipped = table
    for name, text in rest.items():
        column = table.columns[name]
        skipped = skipped.with_column(name, column.with_text(pc.coalesce(text, column.text)))
    if answer == "skip":
        context.tell(Message("struck_out_left_out.text"), table, cells)
        return context.pass_over(skipped, rows, Message("struck_out_left_out"))
    sample = np.flatnonzero(rows | cells)[:SHOWN_ROWS].tolist()
    names = [name for name in table.columns if name in rest or name in list(table.columns)[:2]][:SHOWN_CELLS]

    def shown(read: Table, row: int) -> str:
        return " | ".join(read.columns[name].text[row].as_py() for name in names)

    answers = [
        Answer(
            "skip",
            Message("struck_out.skip"),
            [Message("struck_out.no_row") if rows[n] else shown(skipped, n) for n in sample],
        ),
        Answer("keep", Message("struck_out.keep"), [shown(table, n) for n in sample]),
    ]
    return context.set_aside(table, rows | cells, Question(Message("struck_out"), "struck_out", answers))


def settle_strike_rules(
    table: Table, placing: Placing, used: Collection[str], reading: CellReading, context: Context
) -> Table:
    """The file does not say where a conditional format applies, and SDM works out no formulas, so it cannot skip."""
    sheet = placing.sheet
    if reading.strike_rules or reading.struck_out == "keep" or not sheet.marks.strike_rules:
        return table
    covered = np.zeros((len(sheet.columns), sheet.height), bool)
    for (top, left), (bottom, right) in sheet.marks.strike_rules:
        covered[left : right + 1, top : bottom + 1] = True
    found = placing.masks(table, ((column, np.flatnonzero(rows)) for column, rows in enumerate(covered) if rows.any()))
    if not (cells := {name: rows & ~arrays.blank(table.columns[name].text) for name, rows in found.items()}):
        return table
    rows = np.logical_or.reduce([_struck_rows(table, placing, cells), *(cells[name] for name in cells if name in used)])
    answers = [Answer("ignore", Message("strike_rules.ignore"))]
    return context.set_aside(table, rows, Question(Message("strike_rules"), "strike_rules", answers))


def _what_is_left(table: Table, placing: Placing, styles: Mapping[int, Style]) -> dict[str, Text]:
    """By column, each cell's text without what is struck out, or null where nothing is."""
    sheet = placing.sheet
    if not sheet.marks.runs and not any(style.struck for style in styles.values()):
        return {}
    by_style = [(column, rows) for column, style, rows, _ in sheet.styled(sheet.marks) if styles[style].struck]
    struck = {(row, column) for column, rows in by_style for row in rows.tolist()}
    spell: Callable[[Run], str] = Run.as_html if placing.option.read_rich_text_formatting else lambda run: run.text
    left = dict.fromkeys(struck, "")
    for cell, runs in sheet.marks.runs.items():
        flags = [run.font.struck if run.font else cell in struck for run in runs]
        if any(is_struck and run.text.strip() for run, is_struck in zip(runs, flags, strict=True)):
            left[cell] = _closed_up(
                [None if gone else spell(run) for run, gone in zip(runs, flags, strict=True) if run.text]
            )
        else:
            left.pop(cell, None)
    found = placing.texts(table, left)
    return {name: pc.if_else(arrays.blank(table.columns[name].text), None, text) for name, text in found.items()}


def _closed_up(parts: list[str | None]) -> str:
    """The spaces around a gap become one, and none stays at either end."""
    text, is_after_gap = "", False
    for part in parts:
        if part is not None:
            text += part.lstrip() if is_after_gap and not text[-1:].strip() else part
        is_after_gap = part is None
    return text.strip()


def _struck_rows(table: Table, placing: Placing, gone: Mapping[str, Mask]) -> Mask:
    names = [name for name in placing.names if name in table.columns]
    filled = sum((~arrays.blank(column.text)).astype(np.int32) for column in table.columns.values() if column.cells)
    key = next(filter(IDENTIFYING.fullmatch, names), names[0])
    return np.asarray((2 * sum(mask.astype(np.int32) for mask in gone.values()) > filled) | gone.get(key, False))
