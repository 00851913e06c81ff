"""Splits DATANORM files into records and fields, a column at a time, and refuses damaged ones by their line."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.encoding import LENIENT, WESTERN, decode, line_at
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text

DOS, UMLAUTS = "cp850", "äöüÄÖÜß"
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

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, position: int) -> Text:
        return arrays.trimmed(self.as_written(position))

    def as_written(self, position: int) -> Text:
        return arrays.taken(self.cells, np.where(position < self.counts, self.starts + position, -1))

    def has(self, position: int, *values: str) -> Mask:
        return arrays.as_mask(pc.is_in(pc.ascii_upper(self[position]), arrays.texts(values)))

    def only(self, rows: Mask | Index) -> Records:
        return Records(self.cells, self.starts[rows], self.counts[rows], self.lines[rows], self.files[rows])

    def shifted(self, by: int | Index) -> Records:
        return replace(self, starts=self.starts + by, counts=self.counts - by)

    def repeated(self, offsets: Sequence[int]) -> Records:
        """For records that hold several entries side by side: one for each, in their order."""
        each = self.only(np.repeat(np.arange(len(self)), len(offsets)))
        entries = each.shifted(np.tile(np.array(offsets, np.int64), len(self)))
        return entries.only(arrays.filled(entries[0]))


class Files:
    def __init__(self, files: Sequence[InputFile], label: str, encoding: str | None, context: Context) -> None:
        self.labels = [file.label for file in files] if len(files) > 1 else [label]
        parts = [_lines(_text(file, encoding, context)) for file in files]
        headers = [Header.of(lines[0].as_py()) for lines in parts]
        self.version, self.currency = headers[0].version, next((h.currency for h in headers if h.currency), "")
        if self.version not in FIELDS:
            raise Refusal(Message("datanorm_version", version=self.version))
        for file, header in zip(files, headers, strict=True):
            if header.version != self.version or header.currency not in ("", self.currency):
                raise Refusal(Message("datanorm_set_differs", file=file.label, other=files[0].label))
        lengths, lines = [len(part) for part in parts], arrays.whole(arrays.concat(parts))
        split = pc.split_pattern(lines, ";")
        offsets = arrays.as_index(split.offsets)
        numbers = np.concatenate([np.arange(1, length + 1) for length in lengths])
        every = Records(split.values, offsets[:-1], np.diff(offsets), numbers, np.repeat(range(len(parts)), lengths))
        is_record = arrays.found(lines, r"[^\s;]") & ~arrays.found(lines, "^V[ ;]")
        self.all = every.only(is_record)
        self.kinds = pc.ascii_upper(self.all[0])
        self._check((every.lines == np.repeat(lengths, lengths))[is_record])

    def of(self, kind: str) -> Records:
        return self.all.only(arrays.as_mask(pc.equal(self.kinds, kind)))

    def refuse(self, records: Records, rows: Mask, key: str) -> None:
        if rows.any():
            row = int(rows.argmax())
            where = "datanorm_line.in_file" if len(self.labels) > 1 else "datanorm_line"
            place = Message(where, file=self.labels[records.files[row]], line=records.lines[row])
            raise Refusal(Message(key, place=place))

    def _check(self, has_no_line_end: Mask) -> None:
        records = self.all
        self.refuse(records, ~arrays.found(self.kinds, "^[A-Z]$") | (records.counts < 2), "datanorm_damaged")
        for kind, (least, whole) in FIELDS[self.version].items():
            own = arrays.as_mask(pc.equal(self.kinds, kind))
            own[own.copy()] = ~records.only(own).has(1, "L", "X")
            is_short = own & ((records.counts < least) | (has_no_line_end & (records.counts < whole)))
            self.refuse(records, is_short, "datanorm_damaged.short")
        last = records.only(has_no_line_end)
        is_open = arrays.filled(last.shifted(last.counts - 1)[0]) & ~last.has(0, "E")
        self.refuse(last, is_open, "datanorm_damaged.short")
        ends = self.of("E") if self.version == "5" else records.only(np.zeros(0, np.int64))
        present = np.bincount(records.files, minlength=len(self.labels))[ends.files] + 1  # with the header
        stated = np.array([int(count[:12]) if count.isdecimal() else 0 for count in ends[1].to_pylist()], np.int64)
        self.refuse(ends, stated > np.maximum(present, ends.lines), "datanorm_damaged.count")


def _text(file: InputFile, encoding: str | None, context: Context) -> bytes:
    data = file.path.read_bytes()
    text = decode(data, encoding or DOS)
    if encoding is None and text.encoding == DOS:
        dos, windows = (sum(map(data.count, UMLAUTS.encode(each))) for each in (DOS, WESTERN))
        if windows > dos and (word := re.search(rb"\w{0,20}[%b]\w{0,20}" % UMLAUTS.encode(WESTERN), data)):
            answers = [
                Answer(name, Message("answer.encoding", encoding=name), [word[0].decode(name, LENIENT)])
                for name in (WESTERN, DOS)
            ]
            message = Message("encoding_unclear", value=word[0].decode(DOS), line=line_at(data, word.start()))
            context.report.ask(Question(message, "encoding", answers))
            raise Refusal(message)
    return text.utf8


def _lines(text: bytes) -> Text:
    """After the last line's end comes an empty one. DOS's mark for the end of a file ends a line too."""
    text = text.replace(b"\r\n", b"\n").replace(b"\r", b"\n").replace(b"\x1a", b"\n")
    return pc.split_pattern(pa.array([text], pa.large_binary()), b"\n").values.cast(pa.string())
