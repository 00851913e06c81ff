"""Cuts the lines of fixed-width text at their columns' places, a batch at a time."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from transformations.readers.encoding import Bytes
from transformations.readers.whole_lines import whole_lines
from transformations.table import arrays

BATCH_CELLS = 100_000
LINE_END = ord("\n")
IS_INK = np.array([not re.match(rb"[ \t\n\f\r]", bytes([byte])) for byte in range(256)])


@dataclass(frozen=True)
class Lines:
    """Each has its line end."""

    data: NDArray[np.uint8]
    is_open_ended: bool = False  # the file's last line, which had none

    def places(self, starts: Sequence[int]) -> NDArray[np.int32]:
        """By line, the byte at which each column starts. In a line that is too short, that is its end."""
        ends = np.flatnonzero(self.data == LINE_END)
        firsts = np.append(0, ends[:-1] + 1)
        further = np.flatnonzero(self.data.view(np.int8) < -0x40)  # the bytes that continue a character
        firsts, ends = (each - further.searchsorted(each) for each in (firsts, ends))
        places = np.minimum(firsts[:, None] + (np.array(starts) - 1), ends[:, None])
        if len(further):
            places += (further - np.arange(len(further))).searchsorted(places, "right")
        return places.astype(np.int32)

    def separated(self, starts: Sequence[int], separator: str) -> memoryview:
        """A last line with no end has only the cells that it reaches, which may show that it was cut off."""
        places = self.places(starts)
        offsets = np.append(places, np.int32(len(self.data)))
        cells = pc.utf8_trim_whitespace(
            pa.StringArray.from_buffers(places.size, *map(pa.py_buffer, (offsets, self.data)))
        )
        if self.is_open_ended:
            return memoryview(separator.join(cells[: (places < len(self.data) - 1).sum()].to_pylist()).encode())
        rows = arrays.join_runs(cells, np.arange(0, places.size, len(starts)), separator)
        return arrays.raw_view(pc.binary_join_element_wise(rows, "", "\n"))

    def crossing(self, starts: Sequence[int]) -> NDArray[np.uint8]:
        """By line, a bit for each start that has no space on either side."""
        places = self.places(starts)
        return np.packbits(IS_INK[self.data[places]] & IS_INK[self.data[places - 1]], axis=1)


def in_batches(data: Bytes, width: int) -> Iterator[Lines]:
    for piece in whole_lines(data):
        text = np.frombuffer(piece.replace(b"\0", b" "), np.uint8)  # some programs pad with zero bytes
        ends, start = np.flatnonzero(text == LINE_END) + 1, 0
        for end in np.unique(np.append(ends[:: max(BATCH_CELLS // width, 1)][1:], ends[-1:])).tolist():
            yield Lines(text[start:end])
            start = end
        if start < len(text):
            yield Lines(np.append(text[start:], np.uint8(LINE_END)), is_open_ended=True)
