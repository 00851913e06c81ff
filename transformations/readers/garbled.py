"""Text that looks wrongly decoded, here or before it came: £¹cznik for Łącznik, CÃ¢ble for Câble."""

from __future__ import annotations

import re
from collections.abc import Iterable

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.names import distinct
from transformations.readers.encoding import LENIENT, WESTERN, Decoded, detected, line_at
from transformations.table import arrays, threads
from transformations.table.arrays import Mask, Text
from transformations.table.table import Table

FOLLOWER = f"[\x80-\x9f{bytes(range(0x80, 0xC0)).decode(WESTERN, 'ignore')}]"
# UTF-8 read as Western text. Letters that often stand before a sign, as in Ø½ or CAFÉ®, only count in runs.
MISREAD = (
    f"[Â-ÅÈËÎ-Ñ]{FOLLOWER}|(?:[âï]{FOLLOWER}|á[º»]|ðŸ{FOLLOWER}){FOLLOWER}"
    f"|(?:[×-Û]{FOLLOWER}){{2,}}|(?:[àã-í]{FOLLOWER}{{2}}){{2,}}"
)
SUSPECT = f"{MISREAD}|[\x80-\x9f]|[√├][^\\x00-\x7f]"

SMALL, CAPITAL = "a-zß-öø-ÿœšž", "A-ZÀ-ÖØ-ÞŒŠŽŸ"
LETTER = f"[{SMALL}{CAPITAL}]"
# What no Western word has: signs or capitals within it, rare letters, and accents of two languages.
NOT_WESTERN = (
    f"[\x80-\x9fƒˆ˜¤¦¨¯¸¬¶]|{LETTER}[‚„†‡‰‹›¡¢£¥§©«±¹¿÷”“]+[{SMALL}]"
    f"|[{SMALL}][³¾¼][{SMALL}]{{2}}|^[†‡‰£¥³¹¾][{SMALL}]{{3}}|{LETTER}{{2}}[‚‡‰§¹]$|[{SMALL}]{{3}}[³¿]$"
    f"|[{SMALL}][À-ÖÙ-ÞŒŠŽŸ](?![{SMALL}])|{LETTER}[ŠŽŸ]"
    "|[ðþýÿÐÞÝšž]|[™…][a-z]{2}|Ê$|[a-z]Ê|Ÿ[a-z]|Ž[b-df-hj-np-tv-z]|[œŒ](?![uUiIdDnNlL])|õ(?!e)|ãe?[b-df-hj-np-rtv-z]"
    "|[À-ÖØ-öø-ÿ]{4}|^[À-ÖØ-öø-ÿ]{3}$|(?:[aou]|ei|ie)á|^è(?!re)[a-z]{2}|[aeoy]è|è[aeiou]|[a-z]ø[íeia]$"
    "|[øèìù].*[áí]|[áí].*[øèìù]"
)
JUDGED_VALUES = 1_000
WORD = "[A-Za-z\x80-\U0010ffff]+"
OFFERED = ("cp850", "mac_roman", "cp1250", "cp1251", WESTERN)  # the detector knows neither DOS nor Mac


def settle_text(table: Table, text: Decoded, label: str, context: Context) -> Table:
    """For a table that was read from this text."""
    if text.is_detected:
        texts = [arrays.texts(list(table.columns)), *(column.text for column in table.columns.values())]
        if context.reading(label).garbled_text != "keep" and (words := doubtful_words(texts, text.encoding)):
            return _ask_for_encoding(table, text, words, context)
        other = Message("encoding_assumed.detected", encoding=text.encoding)
        context.report.tell(Message("encoding_assumed") if text.encoding == WESTERN else other)
    if text.encoding == WESTERN or text.encoding.startswith("utf"):
        return settle_garbled_text(table, label, context, text.foreign_line)
    return table


def doubtful_words(texts: Iterable[Text], encoding: str) -> list[str]:
    """The words that cast doubt on a detected encoding. Only a Western one is trusted, and only if they read well."""
    values = " ".join(value for text in texts for value in _values(text, _accented(text)))
    words = [word for word in dict.fromkeys(re.findall(WORD, values)) if not word.isascii()]
    if encoding != WESTERN:
        return words
    words = [word for word in words if not re.search(MISREAD, word)]
    odd = [word for word in words if re.search(NOT_WESTERN, word)]
    # A few foreign names in a long list are no sign of another encoding.
    return odd + [word for word in words if word not in odd] if len(odd) * 10 > len(words) else []


def _ask_for_encoding(table: Table, text: Decoded, words: list[str], context: Context) -> Table:
    supplied = [word.encode(text.encoding, LENIENT) for word in words]
    answers = [
        Answer(name, Message("answer.encoding", encoding=name), [word.decode(name, LENIENT) for word in supplied[:3]])
        for name in dict.fromkeys((detected(b" ".join(supplied)), text.encoding, *OFFERED))
        if name == WESTERN or "\ufffd" not in b" ".join(supplied).decode(name, "replace")
    ]
    in_header = np.full(len(table), not "".join(table.columns).isascii())
    rows = np.logical_or.reduce([in_header, *(_accented(column.text) for column in table.columns.values())])
    found = re.search(re.escape(words[0].encode()), text.view)
    message = Message("encoding_unclear", value=words[0], line=line_at(text.view, found.start() if found else -1))
    question = Question(message, "encoding", answers)
    if not len(table):
        context.report.ask(question)
    return context.set_aside(table, rows, question)


def _accented(text: Text) -> Mask:
    def accented(part: Text) -> Mask:
        return np.zeros(len(part), bool) if arrays.is_ascii(part) else ~arrays.as_mask(pc.string_is_ascii(part))

    return np.concatenate(arrays.slices(accented, text))


def settle_garbled_text(table: Table, label: str, context: Context, stray_line: int | None = None) -> Table:
    """`stray_line` is the first line that is not UTF-8, in a file that was read as Western text."""
    choice = context.reading(label).garbled_text
    if choice == "keep":
        return table
    texts = [column.text for column in table.columns.values()]
    masks = threads.in_threads(_garbled, texts, worthwhile=len(table) > arrays.SLICE_ROWS)
    cells = {name: rows for name, rows in zip(table.columns, masks, strict=True) if rows is not None and rows.any()}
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
        return found[0].encode(WESTERN, LENIENT).decode()
    except UnicodeError:
        return found[0]


def _values(text: Text, rows: Mask) -> list[str]:
    """The first distinct ones."""
    values: dict[str, None] = {}
    for start, end in arrays.spans(text):
        values |= dict.fromkeys(arrays.kept(text[start:end], rows[start:end]).unique()[:JUDGED_VALUES].to_pylist())
        if len(values) >= JUDGED_VALUES:
            break
    return list(values)[:JUDGED_VALUES]


def _garbled(text: Text) -> Mask | None:
    if not any(map(_may_hold_suspects, arrays.each_chunk(text))):
        return None
    rows = arrays.found(text, SUSPECT)
    rows[rows.copy()] = arrays.as_mask(arrays.each_distinct(arrays.kept(text, rows), is_garbled, "bool"))
    return rows


def _may_hold_suspects(text: Text) -> bool:
    """Far quicker than the pattern: a control character, or √, ├, or a sign straight after an accented letter."""
    data = arrays.raw_array(text)
    # Each has a character that does not start with C3, as most accented letters do.
    if data.max(initial=0) < 0xC2:
        return False
    starts = np.flatnonzero(data ^ 1 > 0xC2)
    first, second, before = data[starts], data[starts + 1], data.take(starts - 2, mode="clip")
    is_control = (first == 0xC2) & (second < 0xA0)
    is_drawing = (first == 0xE2) & ((second == 0x88) | (second == 0x94))
    return bool((is_control | is_drawing | (before == 0xC3)).any())


def _repaired_table(table: Table, cells: dict[str, Mask]) -> Table:
    columns = {}
    for name, column in table.columns.items():
        text = column.text
        if name in cells:
            text = arrays.patched(text, cells[name], lambda values: arrays.each_distinct(values, repaired))
        columns[distinct(repaired(name), table.columns) if is_garbled(name) else name] = column.with_text(text)
    return table.with_columns(columns)
