"""BMEcat's elements by one name in all versions, and their texts in one language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from functools import lru_cache

from transformations.readers.xml.paths import values_of
from transformations.readers.xml.stream import Element, local_name

Children = dict[str, list[Element]]
OLD_WORDS = {"ARTICLE": "PRODUCT", "AID": "PID", "ART": "PROD"}
SPELLINGS = {"de": "deu", "ger": "deu", "en": "eng", "fr": "fra", "fre": "fra", "nl": "nld", "dut": "nld"}
SPELLINGS |= {"it": "ita", "es": "spa", "pl": "pol", "cs": "ces", "cze": "ces", "da": "dan", "sv": "swe"}


@lru_cache(4096)
def name_of(tag: str) -> str:
    """As BMEcat 2005 calls it. ETIM's extension uses the standard's names after a prefix."""
    name = local_name(str(tag)).removeprefix("UDX.EDXF.")
    return "_".join(OLD_WORDS.get(word, word) for word in name.split("_"))


def children(*parents: Element) -> Children:
    found: Children = {}
    for parent in parents:
        for child in parent:
            if (name := name_of(child.tag)) in found:
                found[name].append(child)
            else:
                found[name] = [child]
    return found


def inside(found: Children, *path: str) -> Children:
    """The children of all the elements at this path."""
    for name in path:
        if name not in found:
            return {}
        found = children(*found[name])
    return found


def text(element: Element) -> str:
    return "".join(values_of([element], None)) if len(element) else (element.text or "").strip()


def first(found: Children, name: str) -> str:
    return text(found[name][0]) if name in found else ""


def every(found: Children, name: str) -> list[str]:
    return [text(element) for element in found[name]] if name in found else []


@lru_cache(256)
def language_code(written: str) -> str:
    code = re.split("[-_]", written.strip().lower())[0]
    return SPELLINGS.get(code, code)


class Language:
    """A text that lacks the wanted language is taken in the catalogue's default one, or else in its first."""

    def __init__(self, wanted: str, default: str) -> None:
        self.wanted, self.default = language_code(wanted or default), language_code(default)

    def among(self, elements: Sequence[Element]) -> Sequence[Element]:
        if len(elements) < 2:
            return elements
        codes = [language_code(each.get("lang") or each.get("locale") or self.default) for each in elements]
        chosen = self.wanted if self.wanted in codes else self.default if self.default in codes else codes[0]
        return [each for each, code in zip(elements, codes, strict=True) if code == chosen]

    def every(self, found: Children, name: str) -> list[str]:
        return [text(element) for element in self.among(found[name])] if name in found else []

    def first(self, found: Children, name: str) -> str:
        return text(self.among(found[name])[0]) if name in found else ""
