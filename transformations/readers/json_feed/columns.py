"""Turns JSON records into columns, a batch at a time. A nested value gets a column that is named by its path."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from typing import Any

import numpy as np

from transformations.budget import spend
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.header import name_columns
from transformations.readers.json_feed.cursor import Number
from transformations.readers.json_feed.decoding import Record
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.table import Table

BATCH_ROWS = 2_000
DEEPEST = 32
NOTHING = type(None)
Path = tuple[str, ...]


def table_of(records: Iterator[Record], label: str, limits: Limits) -> Table:
    parts: dict[Path, list[Column]] = {}
    numbers: list[int] = []
    while batch := list(islice(records, BATCH_ROWS)):
        lines, values = zip(*batch, strict=True)
        if odd := next((number for number, value in batch if not isinstance(value, dict)), None):
            raise Refusal(Message("json_rows.in_record", number=odd, problem=Message("json_rows.row")))
        try:
            for path, cells in _flattened(values, (), limits):
                if path not in parts:
                    spend(sum(map(len, path)))
                    limits.check_table(Message("subject.whole_file"), len(numbers) + len(batch), len(parts) + 1)
                earlier = parts.setdefault(path, [])
                earlier += [*_filling(earlier, len(numbers)), column_of(cells)]
        except UnicodeEncodeError:
            odd = next(
                number for number, value in batch if not _is_text(json.dumps(value, ensure_ascii=False, default=str))
            )
            raise Refusal(Message("json_rows.in_record", number=odd, problem=Message("json_rows.surrogate"))) from None
        numbers += lines
        limits.check_table(Message("subject.whole_file"), len(numbers), len(parts))
    columns = {path: Column.stacked([*own, *_filling(own, len(numbers))]) for path, own in parts.items()}
    parents = {path[:length] for path in columns for length in range(len(path))}
    columns = {path: own for path, own in columns.items() if path not in parents or arrays.filled(own.text).any()}
    names = ["/".join(path).encode(errors="replace").decode() for path in columns]
    return name_columns(label, names, list(columns.values()), np.array(numbers, np.int64))


def column_of(cells: Sequence[Any]) -> Column:
    """The point of a JSON number is a decimal point, whatever the column's texts use."""
    kinds = set(map(type, cells))
    text = arrays.texts([_text(cell) for cell in cells] if bool in kinds else cells).fill_null("")
    if Number not in kinds:
        return Column(text)
    known = ~arrays.found(text, "[eE]")
    if len(kinds) > 1:
        known &= np.fromiter(map(type, cells), object, len(cells)) == Number
    return Column(text, known if known.any() else None)


def _flattened(
    values: Sequence[Any], path: Path, limits: Limits, depth: int = 0
) -> Iterator[tuple[Path, Sequence[Any]]]:
    """Each path below this one, with a cell for each of the values."""
    if depth > DEEPEST:
        raise Refusal(Message("json_rows.at", location="/".join(path[:3]), problem=Message("json_rows.nested")))
    kinds = set(map(type, values))
    if list in kinds:
        yield from _joined(values, path, limits, depth)
    elif dict not in kinds:
        yield path, values
    else:
        if kinds - {dict, NOTHING}:
            yield path, [None if type(value) is dict else value for value in values]
        objects = values if len(kinds) == 1 else [value if type(value) is dict else {} for value in values]
        keys = dict.fromkeys(chain.from_iterable(objects))
        limits.check_table(Message("subject.whole_file"), len(objects), len(keys))
        for key in keys:
            yield from _flattened([each.get(key) for each in objects], (*path, key), limits, depth + 1)


def _joined(values: Sequence[Any], path: Path, limits: Limits, depth: int) -> Iterator[tuple[Path, Sequence[Any]]]:
    """The items of a list share a cell. One that lacks a value keeps its place, so that the columns stay in step."""
    lists = [value if type(value) is list else [] if value is None else [value] for value in values]
    ends = np.cumsum(list(map(len, lists))).tolist()
    spans = list(zip([0, *ends], ends, strict=False))
    for inner, cells in _flattened(list(chain.from_iterable(lists)), path, limits, depth + 1):
        spend(len(cells))
        yield inner, [cells[start] if end - start == 1 else _shared(cells[start:end]) for start, end in spans]


class Joined(str):
    __slots__ = ()


def _shared(cells: Sequence[Any]) -> str:
    """A list within a list has commas, which leaves the bars to the outer one."""
    texts = [cell.replace("|", ", ") if type(cell) is Joined else _text(cell) for cell in cells]
    return Joined("|".join(texts)) if any(texts) else ""


def _text(cell: Any) -> str:
    if type(cell) is Number:
        return cell.decode()
    return cell if isinstance(cell, str) else "" if cell is None else "true" if cell else "false"


def _filling(parts: Sequence[Column], height: int) -> list[Column]:
    missing = height - sum(map(len, parts))
    return [Column.of("", missing)] if missing else []


def _is_text(text: str) -> bool:
    return text.encode(errors="ignore").decode() == text
