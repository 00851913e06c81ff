"""A web page's text, if it is whole and plainly legible. The parser itself would take anything."""

from __future__ import annotations

import codecs
import re
from contextlib import suppress

import pyarrow.compute as pc

from transformations.input_file import InputFile
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.readers.encoding import decode, line_at
from transformations.readers.garbled import doubtful_words
from transformations.table import arrays
from transformations.table.spool import file_bytes

CHARSET = re.compile(rb"""(?i)<(?:meta[^>]{0,200}?charset|\?xml[^>]{0,50}?encoding)\s*=\s*["']?([\w-]{1,30})""")
LAST_ROW, TABLE_END = re.compile(rb"(?is).*<t[rdh]\b"), re.compile(rb"(?i)</(?:table|body|html)\s*>")


def page_text(file: InputFile) -> memoryview:
    data, declared = file_bytes(file.path), None
    if found := CHARSET.search(data, 0, 4096):
        with suppress(LookupError):
            "a".encode(name := codecs.lookup(found[1].decode()).name)
            declared = name
    text = decode(data, declared)
    if (last := LAST_ROW.match(text.view)) and not TABLE_END.search(text.view, last.end()):
        raise Refusal(Message("page_cut_off", line=line_at(text.view, len(text.view))))
    if text.is_detected:
        lines = pc.split_pattern(arrays.texts([text.utf8.decode()]), "<").flatten()
        if words := doubtful_words([lines], text.encoding):
            raise Refusal(
                Message("page_encoding", value=words[0], line=line_at(text.utf8, text.utf8.find(words[0].encode())))
            )
    return text.view
