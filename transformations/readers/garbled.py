"""Text that was decoded wrongly, here or before it came: CÃ¢ble for Câble."""

from __future__ import annotations

import re

import numpy as np

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.names import distinct
from transformations.readers.code_pages import as_western, western_bytes
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.table import Table

FOLLOWER = f"[\x80-\x9f{as_western(bytes(range(0x80, 0xC0)))}]"
# UTF-8 read as Western text. Letters that often stand before a sign, as in Ø½ or CAFÉ®, only count in runs.
MISREAD = (
    f"[Â-ÅÈËÎ-Ñ]{FOLLOWER}|(?:[âï]{FOLLOWER}|á[º»]|ðŸ{FOLLOWER}){FOLLOWER}"
    f"|(?:[×-Û]{FOLLOWER}){{2,}}|(?:[àã-í]{FOLLOWER}{{2}}){{2,}}"
)
SUSPECT = f"{MISREAD}|[\x80-\x9f]|[√├][^\\x00-\x7f]"


def settle_garbled_text(table: Table, label: str, context: Context, stray_line: int | None = None) -> Table:
    """`stray_line` is the first line that is not UTF-8, in a file whose other text is."""
    choice = context.reading(label).garbled_text
    if choice == "keep":
        return table
    cells = {name: rows for name, column in table.columns.items() if (rows := _garbled(column.text)).any()}
    names = [name for name in table.columns if is_garbled(name)]
    if not cells and not names:
        return table
    rows = np.logical_or.reduce([np.zeros(len(table), bool), *cells.values()])
    if choice == "repair":
        context.tell(Message("text_repaired"), table, rows)
        return _repaired_table(table, cells)

    from ftfy.badness import is_bad

    found = [*names, *(value for name, mask in cells.items() for value in _values(table.columns[name].text, mask))]
    if not stray_line and not any(map(is_bad, found)):
        return table
    shows = found[:3]
    answers = [
        Answer("repair", Message("answer.repair_text"), [repaired(value) for value in shows]),
        Answer("keep", Message("answer.keep_text"), shows),
    ]
    if stray_line:
        message = Message("garbled_text.mixed", line=stray_line, value=shows[0])
    elif names:
        message = Message("garbled_text.header", value=shows[0])
    else:
        message = Message("garbled_text", place=next(table.places(next(iter(cells.values())))), value=shows[0])
    return context.set_aside(table, rows | bool(names), Question(message, "garbled_text", answers))


def is_garbled(text: str) -> bool:
    return not text.isascii() and bool(re.search(SUSPECT, text)) and repaired(text) != text


def repaired(text: str) -> str:
    from ftfy import fix_encoding

    # ftfy leaves alone what could be meant, such as Ä… for ą, even beside text that cannot.
    while (mended := re.sub(MISREAD, _as_utf8, text)) != text:
        text = mended
    return fix_encoding(text) if re.search(SUSPECT, text) else text


def _as_utf8(found: re.Match[str]) -> str:
    try:
        return western_bytes(found[0]).decode()
    except UnicodeError:
        return found[0]


def _values(text: Text, rows: Mask) -> list[str]:
    return list(arrays.kept(text, rows).unique().slice(0, 1_000).to_pylist())


def _garbled(text: Text) -> Mask:
    if not any(map(_may_hold_suspects, arrays.chunks(text))):
        return np.zeros(len(text), bool)
    rows = arrays.found(text, SUSPECT)
    rows[rows.copy()] = arrays.as_mask(arrays.each_distinct(arrays.kept(text, rows), is_garbled, "bool"))
    return rows


def _may_hold_suspects(text: Text) -> bool:
    """Far quicker than the pattern: a control character, or a sign straight after an accented letter, √ or ├."""
    data = np.frombuffer(arrays.raw_view(text), np.uint8)
    if not len(data) or data.max() < 0x80:
        return False
    starts = np.flatnonzero(data >= 0xC2)
    first, second, before = data[starts], data[starts + 1], data.take(starts - 2, mode="clip")
    control = (first == 0xC2) & (second < 0xA0)
    return bool((control | ((before == 0xC3) & (first != 0xC3)) | (before == 0x88) | (before == 0x94)).any())


def _repaired_table(table: Table, cells: dict[str, Mask]) -> Table:
    columns = {}
    for name, column in table.columns.items():
        text = column.text
        if name in cells:
            text = arrays.patched(text, cells[name], lambda values: arrays.each_distinct(values, repaired))
        columns[distinct(repaired(name), table.columns) if is_garbled(name) else name] = column.with_text(text)
    return table.with_columns(columns)
