"""Checks and spells web addresses."""

from __future__ import annotations

import pyarrow as pa
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Mask, Text

LABEL = r"[\pL\pN_](?:[-\pL\pN_]*[\pL\pN_])?"
HOST = rf"(?:[^/?#@\s|\\]+@)?(?:{LABEL}(?:\.{LABEL})*\.?|\[[0-9a-fA-F:.]+\])(?::[0-9]{{1,5}})?"
ADDRESS = rf"(?i:https?)://{HOST}(?:[/?#][^\\\x00-\x1f\x7f]*)?"
USUAL = r"^https?://[a-z0-9]+(?:[-.][a-z0-9]+)*(?:/[-\w./%?=&+~]*)?$"
NEXT_ADDRESS = r"[|;,\s]+((?i:https?)://)"
ENCODED = {" ": "%20", "\u00a0": "%C2%A0", '"': "%22", "<": "%3C", ">": "%3E", "|": "%7C"}
BETWEEN = "\x1f"


def read_addresses(text: Text, separator: str | None, *, multiple: bool) -> tuple[Text, Mask]:
    """Null for what is no address. Several are joined with |. Also tells which cells hold several."""
    unusual = arrays.filled(text) & ~arrays.found(text, USUAL)
    several = unusual.copy()
    if not unusual.any():
        return text, several
    cells = arrays.whole(arrays.kept(text, unusual))
    for mark in ("|", separator) if multiple else ():
        cells = pc.replace_substring(cells, mark, BETWEEN) if mark else cells
    cells = pc.utf8_trim(pc.replace_substring_regex(cells, NEXT_ADDRESS, BETWEEN + r"\1"), BETWEEN)
    parts = pc.split_pattern_regex(cells, f" *{BETWEEN}[ {BETWEEN}]*")
    spelt = _spelt(parts.flatten())
    joined = pc.binary_join(pa.ListArray.from_arrays(parts.offsets, spelt), "|")
    has_several = arrays.as_index(pc.list_value_length(parts)) > 1
    several[unusual] = has_several & arrays.as_mask(joined.is_valid())
    return arrays.replaced(text, unusual, pc.if_else(pa.array(has_several & (not multiple)), None, joined)), several


def _spelt(addresses: Text) -> Text:
    addresses = pc.if_else(pa.array(arrays.found(addresses, f"^{ADDRESS}$")), addresses, None)
    raw = arrays.raw_bytes(addresses)
    for character, code in ENCODED.items():
        addresses = pc.replace_substring(addresses, character, code) if character.encode() in raw else addresses
    in_capitals = arrays.found(addresses, "^[a-z]*[A-Z]")
    return arrays.whole(arrays.patched(addresses, in_capitals, lambda some: arrays.each_distinct(some, _small_scheme)))


def _small_scheme(address: str) -> str:
    scheme, colon, rest = address.partition(":")
    return scheme.lower() + colon + rest
