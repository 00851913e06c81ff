"""The text of DATANORM files as one array of fields, which lies on disk if it is large."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np
import pyarrow as pa

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.limits import in_bytes
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.encoding import LENIENT, WESTERN, decode, line_at, pieces
from transformations.readers.whole_lines import whole_lines
from transformations.table.spool import file_bytes, joined_bytes

DOS, UMLAUTS = "cp850", "äöüÄÖÜß"
# Articles, texts and prices find each other by keys, whose places are in memory.
LARGEST_BYTES = 1_000_000_000
MOST_TEXT_BYTES = 2**31 - 1  # that Arrow holds in one array


class Fields:
    """Each field and each line ends with its semicolon or line feed."""

    def __init__(self, files: Sequence[InputFile], encoding: str | None, context: Context) -> None:
        size = sum(file.path.stat().st_size for file in files)
        too_large = Refusal(Message("file_too_large", size=in_bytes(size), limit=in_bytes(LARGEST_BYTES)))
        if size > LARGEST_BYTES:
            raise too_large
        self.lengths: list[int] = []  # of each file, in lines
        self.is_open_ended: list[bool] = []
        text = joined_bytes((piece for file in files for piece in self._ended(_text(file, encoding, context))), size)
        if len(text) > MOST_TEXT_BYTES:
            raise too_large
        firsts = [np.zeros(1, np.int32)]

        def offsets() -> Iterator[memoryview]:
            yield memoryview(bytes(4))
            byte = field = 0
            for piece in pieces(text):
                data = np.frombuffer(piece, np.uint8)
                ends = np.flatnonzero((data == ord(";")) | (data == ord("\n")))
                firsts.append((np.flatnonzero(data[ends] == ord("\n")) + field + 1).astype(np.int32))
                yield (ends + byte + 1).astype(np.int32).data
                byte, field = byte + len(piece), field + len(ends)

        places = np.frombuffer(joined_bytes(offsets(), size), np.int32)
        self.firsts = np.concatenate(firsts)  # each line's first field, and the end of the last
        self.cells, self.lines = (
            pa.StringArray.from_buffers(len(own) - 1, pa.py_buffer(own), pa.py_buffer(text))
            for own in (places, places[self.firsts])
        )

    def _ended(self, text: memoryview) -> Iterator[bytes]:
        """DOS's mark for the end of a file ends a line too."""
        count, piece = 0, b""
        for given in whole_lines(text):
            yield (piece := given.replace(b"\x1a", b"\n"))
            count += int(np.count_nonzero(np.frombuffer(piece, np.uint8) == ord("\n")))
        if is_open_ended := not piece.endswith(b"\n"):
            yield b"\n"
        self.lengths.append(count + is_open_ended)
        self.is_open_ended.append(is_open_ended)


def _text(file: InputFile, encoding: str | None, context: Context) -> memoryview:
    data = file_bytes(file.path)
    text = decode(data, encoding or DOS)
    if encoding is None and text.encoding == DOS:
        each_piece = (np.frombuffer(piece, np.uint8) for piece in pieces(data))
        counts = np.sum([np.bincount(own[own >= 0x80], minlength=256) for own in each_piece], axis=0)
        dos, windows = (counts[list(UMLAUTS.encode(each))].sum() for each in (DOS, WESTERN))
        if windows > dos and (word := re.search(rb"\w{0,20}[%b]\w{0,20}" % UMLAUTS.encode(WESTERN), data)):
            answers = [
                Answer(name, Message("answer.encoding", encoding=name), [word[0].decode(name, LENIENT)])
                for name in (WESTERN, DOS)
            ]
            message = Message("encoding_unclear", value=word[0].decode(DOS), line=line_at(data, word.start()))
            context.report.ask(Question(message, "encoding", answers))
            raise Refusal(message)
    return text.view
