"""Splits DATANORM files into records and fields, a column at a time, and refuses damaged ones by their line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from string import ascii_uppercase

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.datanorm.fields import DOS, Fields
from transformations.readers.encoding import decode
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.spool import spooled_marks

# By version and type of record: how many fields it has at least, and how many a last line needs to be whole.
FIELDS = {
    "4": {"A": (10, 14), "B": (3, 14), "T": (7, 11), "D": (7, 12), "P": (5, 12), "R": (5, 7), "S": (4, 7)},
    "5": {"A": (9, 25), "B": (3, 4), "T": (6, 7), "D": (6, 8), "P": (5, 7), "R": (4, 6), "S": (4, 5)},
}


@dataclass(frozen=True)
class Header:
    version: str
    currency: str
    sender: str

    @classmethod
    def of(cls, line: str) -> Header:
        if line.startswith("V;"):
            fields = [*line.split(";"), "", "", "", "", ""]
            return cls(fields[1].strip("0"), fields[4].strip(), " ".join(" ".join(fields[5:8]).split()))
        found = re.search(r"0([0-9])([A-Za-z]{3})?[\s;]*$", line[8:])
        version, currency = (found[1], found[2] or "") if found else ("4", "")
        return cls(version, currency, " ".join(line[8:][: found.start() if found else None].split()))

    @classmethod
    def in_file(cls, file: InputFile) -> Header:
        with file.path.open("rb") as stream:
            return cls.of(decode(stream.readline(1_000).splitlines()[0], DOS).utf8.decode())


@dataclass(frozen=True)
class Records:
    """Some records. `records[2]` is the third field of each, and is empty where a record has fewer."""

    cells: Text
    starts: Index
    counts: Index
    lines: Index
    files: Index

    def __post_init__(self) -> None:
        vars(self).update({name: spooled_marks(vars(self)[name]) for name in ("starts", "counts", "lines", "files")})

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, position: int) -> Text:
        return arrays.in_slices(lambda *own: pc.utf8_trim_whitespace(self._field(position, *own)), *self._places)

    def as_written(self, position: int) -> Text:
        return arrays.in_slices(partial(self._field, position), *self._places)

    def has(self, position: int, *values: str) -> Mask:
        def test(starts: pa.Array, counts: Index) -> pa.Array:
            text = pc.utf8_trim_whitespace(self._field(position, starts, counts))
            return pc.is_in(pc.ascii_upper(text), arrays.texts(values))

        return arrays.where(test, *self._places)

    @property
    def _places(self) -> tuple[pa.Array, Index]:
        return pa.array(self.starts), self.counts

    def _field(self, position: int, starts: pa.Array, counts: Index) -> Text:
        text = pc.ascii_rtrim(self.cells.take(pa.array(starts.to_numpy() + position, mask=counts <= position)), ";\n")
        return text.fill_null("") if text.null_count else text

    def only(self, rows: Mask | Index) -> Records:
        return Records(self.cells, self.starts[rows], self.counts[rows], self.lines[rows], self.files[rows])

    def taken(self, rows: Index) -> Records:
        """-1 gives a record without fields."""
        parts = (self.starts, self.counts, self.lines, self.files)
        return Records(self.cells, *(np.append(each, each.dtype.type(0))[rows] for each in parts))

    def shifted(self, by: int | Index) -> Records:
        return replace(self, starts=self.starts + by, counts=self.counts - by)

    def repeated(self, offsets: Sequence[int]) -> Records:
        """For records that hold several entries side by side: one for each, in their order."""
        places = np.flatnonzero(np.stack([~self.has(offset, "") for offset in offsets], axis=1))
        return self.only(places // len(offsets)).shifted(np.array(offsets, np.int32)[places % len(offsets)])


class Files:
    def __init__(self, files: Sequence[InputFile], label: str, encoding: str | None, context: Context) -> None:
        self.labels = [file.label for file in files] if len(files) > 1 else [label]
        fields = Fields(files, encoding, context)
        ends = np.cumsum(fields.lengths)
        headers = [Header.of(fields.lines[first].as_py()[:-1]) for first in (ends - fields.lengths).tolist()]
        self.version, self.currency = headers[0].version, next((h.currency for h in headers if h.currency), "")
        if self.version not in FIELDS:
            raise Refusal(Message("datanorm_version", version=self.version))
        for file, header in zip(files, headers, strict=True):
            if header.version != self.version or header.currency not in ("", self.currency):
                raise Refusal(Message("datanorm_set_differs", file=file.label, other=files[0].label))
        numbers = np.concatenate([np.arange(1, length + 1, dtype=np.int32) for length in fields.lengths])
        in_file = np.repeat(np.arange(len(files), dtype=np.int16), fields.lengths)
        rows = arrays.found(fields.lines, r"[^\s;]") & ~arrays.found(fields.lines, "^V[ ;]")
        self.all = Records(
            fields.cells, fields.firsts[:-1][rows], np.diff(fields.firsts)[rows], numbers[rows], in_file[rows]
        )
        self.letters = np.concatenate(arrays.slices(_letters, self.all[0]))
        has_no_line_end = np.zeros(len(rows), bool)
        has_no_line_end[ends - 1] = fields.is_open_ended
        self._check(has_no_line_end[rows])

    @property
    def kinds(self) -> set[str]:
        return {kind for kind in ascii_uppercase if self.are(kind).any()}

    def are(self, kind: str) -> Mask:
        return np.asarray(self.letters == ascii_uppercase.index(kind))

    def of(self, kind: str) -> Records:
        return self.all.only(self.are(kind))

    def refuse(self, records: Records, rows: Mask, key: str) -> None:
        if rows.any():
            row = int(rows.argmax())
            where = "datanorm_line.in_file" if len(self.labels) > 1 else "datanorm_line"
            place = Message(where, file=self.labels[records.files[row]], line=records.lines[row])
            raise Refusal(Message(key, place=place))

    def _check(self, has_no_line_end: Mask) -> None:
        records = self.all
        self.refuse(records, (self.letters < 0) | (records.counts < 2), "datanorm_damaged")
        for kind, (least, whole) in FIELDS[self.version].items():
            is_short = (records.counts < least) | (has_no_line_end & (records.counts < whole))
            short = records.only(self.are(kind) & is_short)
            self.refuse(short, ~short.has(1, "L", "X"), "datanorm_damaged.short")
        last = records.only(has_no_line_end)
        is_open = arrays.filled(last.shifted(last.counts - 1)[0]) & ~last.has(0, "E")
        self.refuse(last, is_open, "datanorm_damaged.short")
        ends = self.of("E") if self.version == "5" else records.only(np.zeros(0, np.int64))
        present = np.bincount(records.files, minlength=len(self.labels))[ends.files] + 1  # with the header
        stated = np.array([int(count[:12]) if count.isdecimal() else 0 for count in ends[1].to_pylist()], np.int64)
        self.refuse(ends, stated > np.maximum(present, ends.lines), "datanorm_damaged.count")


def _letters(kinds: Text) -> Index:
    """Each one's place in the alphabet, or -1."""
    places = pc.index_in(pc.ascii_upper(kinds), arrays.texts(ascii_uppercase))
    return arrays.as_index(places.fill_null(-1)).astype(np.int8)
