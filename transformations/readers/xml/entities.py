"""Feeds that are made from web pages use HTML's names for characters, such as &eacute;, without declaring them."""

from __future__ import annotations

import re
from html.entities import html5

NAMED = re.compile(rb"&(?!(?:amp|lt|gt|quot|apos);)([A-Za-z][A-Za-z0-9]{1,31});")
DECLARED = re.compile(rb"<!ENTITY\s+(\w+)")
VERBATIM = re.compile(rb"<!(?:\[CDATA\[|--)")
ENDS = {b"<![CDATA[": b"]]>", b"<!--": b"-->"}
UNFINISHED = re.compile(rb"(?:&\w{0,32}|<[!\[CDAT-]{0,7}|]{1,2}|-{1,2})\Z")


class HtmlEntities:
    """Rewrites them as numbers, chunk by chunk. CDATA stays as it is, and the document's own declarations go first."""

    def __init__(self) -> None:
        self.declared: set[bytes] = set()
        self.end = self.held = b""  # what ends the open CDATA or comment, and what the next chunk may complete

    def numbered(self, chunk: bytes, *, is_last: bool) -> bytes:
        chunk, self.held = self.held + chunk, b""
        if not is_last and (unfinished := UNFINISHED.search(chunk, max(len(chunk) - 40, 0))):
            chunk, self.held = chunk[: unfinished.start()], unfinished[0]
        if not self.end and b"!" not in chunk:
            return NAMED.sub(self._number, chunk) if b"&" in chunk else chunk
        self.declared.update(DECLARED.findall(chunk))
        parts, position = [], 0
        while position < len(chunk):
            if self.end:
                found = chunk.find(self.end, position)
                stop, self.end = (len(chunk), self.end) if found < 0 else (found + len(self.end), b"")
                parts.append(chunk[position:stop])
            else:
                opening = VERBATIM.search(chunk, position)
                stop, self.end = (opening.end(), ENDS[opening[0]]) if opening else (len(chunk), b"")
                parts.append(NAMED.sub(self._number, chunk[position:stop]))
            position = stop
        return b"".join(parts)

    def _number(self, entity: re.Match[bytes]) -> bytes:
        text = "" if entity[1] in self.declared else html5.get(f"{entity[1].decode()};", "")
        return b"".join(b"&#%d;" % ord(character) for character in text) or entity[0]
