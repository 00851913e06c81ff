"""Turns JSON records into pieces of a table. A nested value gets a column that is named by its path."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, repeat
from typing import Any

import numpy as np

from transformations.budget import spend
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.json_feed.cells import Waiting, shared
from transformations.readers.json_feed.decoding import Records
from transformations.table import sparse
from transformations.table.arrays import Index
from transformations.table.column import Column

# After so much of the file its cells go to Arrow. That takes time for each column, so a wide table waits longer.
CHUNK_CHARACTERS, FOR_EACH_COLUMN = 2_000_000, 3_000
DEEPEST = 32
NOTHING = type(None)
Path = tuple[str, ...]
Found = tuple[Path, Index | None, Sequence[Any]]  # some rows, and the cell of each. Within a list, all its items.


@dataclass(frozen=True)
class Piece:
    numbers: Index
    kinds: dict[Path, set[type]]  # in the order in which they were met
    cells: dict[Path, tuple[Index | None, Column]]  # with their rows, unless they have all


def flattened(batches: Iterable[Records], limits: Limits, subject: Message) -> Iterator[Piece]:
    flattening, width = Flattening(limits, subject), 0
    for records in batches:
        flattening.take(records)
        width = max(width, len(flattening.cells))
        if flattening.characters > max(CHUNK_CHARACTERS, FOR_EACH_COLUMN * width):
            yield flattening.piece()
            flattening = Flattening(limits, subject)
    yield flattening.piece()


class Flattening:
    def __init__(self, limits: Limits, subject: Message) -> None:
        self.limits, self.subject, self.cells = limits, subject, defaultdict[Path, Waiting](Waiting)
        self.kinds = defaultdict[Path, set[type]](set)
        self.numbers, self.characters = list[int](), 0

    def take(self, records: Records) -> None:
        if not (values := records.values):
            return
        if set(map(type, values)) != {dict}:
            odd = next(number for number, value in zip(records.numbers, values, strict=True) if type(value) is not dict)
            raise Refusal(Message("json_rows.in_record", number=odd, problem=Message("json_rows.row")))
        first = len(self.numbers)
        self.numbers += records.numbers
        self.characters += records.characters
        for path, rows, cells in self._flattened(values, np.arange(first, len(self.numbers)), ()):
            if path not in self.cells:
                self.limits.check_table(self.subject, 0, len(self.cells) + 1)
            self.cells[path].add(rows, cells)

    def piece(self) -> Piece:
        try:
            cells = {path: waiting.column(len(self.numbers)) for path, waiting in self.cells.items()}
        except UnicodeEncodeError:
            odd = self.numbers[min(row for waiting in self.cells.values() for row in waiting.odd_rows())]
            raise Refusal(Message("json_rows.in_record", number=odd, problem=Message("json_rows.surrogate"))) from None
        return Piece(np.array(self.numbers, np.int64), self.kinds, cells)

    def _flattened(self, values: Sequence[Any], rows: Index | None, path: Path, depth: int = 0) -> Iterator[Found]:
        """Each path below this one, with its cells."""
        if depth > DEEPEST:
            raise Refusal(Message("json_rows.at", location="/".join(path[:3]), problem=Message("json_rows.nested")))
        self.kinds[path] |= (kinds := set(map(type, values)))
        if list in kinds:
            yield from self._joined(values, rows, path, depth)
        elif dict not in kinds:
            yield path, rows, values
        else:
            if kinds - {dict, NOTHING}:
                yield path, rows, [None if type(value) is dict else value for value in values]
            objects = values if len(kinds) == 1 else [value if type(value) is dict else {} for value in values]
            for key, own, cells in self._members(objects, rows):
                yield from self._flattened(cells, own, (*path, key), depth + 1)

    def _members(
        self, objects: Sequence[dict[str, Any]], rows: Index | None
    ) -> Iterator[tuple[str, Index | None, list[Any]]]:
        """Where most objects lack most keys, as with features, a key has only the rows that hold it."""
        keys = dict.fromkeys(chain.from_iterable(objects))
        if rows is None or sum(map(len, objects)) > sparse.MOST_FILLED * len(objects) * len(keys):
            self.limits.check_table(self.subject, len(objects), len(keys))
            for key in keys:
                yield key, rows, list(map(dict.get, objects, repeat(key)))
            return
        holders = defaultdict[str, list[int]](list)
        for place, each in enumerate(objects):
            for key in each:
                holders[key].append(place)
        for key, places in holders.items():
            yield key, rows.take(places), [objects[place][key] for place in places]

    def _joined(self, values: Sequence[Any], rows: Index | None, path: Path, depth: int) -> Iterator[Found]:
        """The items of a list share a cell. One that lacks a value keeps its place, so that columns stay in step."""
        lists = [value if type(value) is list else [] if value is None else [value] for value in values]
        ends = np.cumsum(list(map(len, lists))).tolist()
        spans = list(zip([0, *ends], ends, strict=False))
        for inner, _, cells in self._flattened(list(chain.from_iterable(lists)), None, path, depth + 1):
            spend(len(cells))
            yield inner, rows, shared(cells, spans)
