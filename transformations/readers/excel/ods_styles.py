"""The styles of an ods file, with their number formats spelt as the other kinds spell them."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from typing import Any

from transformations.readers.excel.marks import Font, Style
from transformations.readers.excel.number_formats import number_format

SPACES = {
    **{name: f"urn:oasis:names:tc:opendocument:xmlns:{name}:1.0" for name in ("table", "office", "text", "style")},
    "number": "urn:oasis:names:tc:opendocument:xmlns:datastyle:1.0",
    "fo": "urn:oasis:names:tc:opendocument:xmlns:xsl-fo-compatible:1.0",
}
TABLE, OFFICE, TEXT, STYLE, NUMBER, FO = (f"{{{space}}}" for space in SPACES.values())
TAGS = (f"{STYLE}style", f"{NUMBER}number-style", f"{NUMBER}currency-style")
EMPHASES = (
    [f"{FO}font-weight"],
    [f"{FO}font-style"],
    [f"{STYLE}text-underline-style"],
    [f"{STYLE}text-line-through-style", f"{STYLE}text-line-through-type"],
)
MOST_DIGITS = 100


class OdsStyles:
    def __init__(self, elements: Iterable[Any]) -> None:
        self.elements = {(each.get(f"{STYLE}family"), each.get(f"{STYLE}name")): each for each in elements}
        names = [name for family, name in self.elements if family == "table-cell"]
        self.numbers = {name: number for number, name in enumerate(names)}
        self.styles = {number: self._style(name) for name, number in self.numbers.items()}
        # Conditional formats name a style as people see it.
        self.striking = {
            self.elements["table-cell", name].get(f"{STYLE}display-name", name)
            for name, number in self.numbers.items()
            if self.styles[number].struck
        }
        # OpenOffice keeps a conditional format only in the style of the cells under it.
        self.with_strike_rule = {
            name
            for name in names
            for rule in self.elements["table-cell", name].iterchildren(f"{STYLE}map")
            if self.font("table-cell", rule.get(f"{STYLE}apply-style-name")).struck
        }

    def _lineage(self, family: str, name: str | None) -> Iterator[Any]:
        for _ in self.elements:  # even if parents form a circle
            if (style := self.elements.get((family, name))) is None:
                break
            yield style
            name = style.get(f"{STYLE}parent-style-name")

    def font(self, family: str, name: str | None, *, struck: bool = False) -> Font:
        """`struck` holds where the style does not say."""
        found = [each for style in self._lineage(family, name) for each in style.iter(f"{STYLE}text-properties")]
        values = [next(filter(None, (each.get(key) for each in found for key in keys)), None) for keys in EMPHASES]
        bold, italic, underlined, crossed = (value not in (None, "none", "normal", "400") for value in values)
        return Font(bold, italic, underlined, crossed if values[-1] else struck)

    def _style(self, name: str) -> Style:
        formats = (style.get(f"{STYLE}data-style-name") for style in self._lineage("table-cell", name))
        own = self.elements.get((None, next(filter(None, formats), "")))
        sections = []
        for case in () if own is None else own.iterchildren(f"{STYLE}map"):
            condition = case.get(f"{STYLE}condition", "").removeprefix("value()")
            section = _code(self.elements.get((None, case.get(f"{STYLE}apply-style-name"))))
            sections.append(section if condition in (">=0", ">0") else f"[{condition}]{section}")
        return Style(number_format(";".join([*sections, _code(own)])), self.font("table-cell", name).struck)


def _code(style: Any) -> str:
    code = ""
    for part in () if style is None else style:
        if part.tag == f"{NUMBER}number":
            code += _digits(part)
        elif part.tag == f"{NUMBER}currency-symbol":
            dollar = {"AU": "AUD", "CA": "CAD", "NZ": "NZD", "MX": "MXN", "SG": "SGD"}.get(part.get(f"{NUMBER}country"))
            code += f"[${dollar if dollar and part.text == '$' else part.text or ''}]"
        elif part.tag == f"{NUMBER}text":
            code += _escaped(part.text)
    return code


def _digits(number: Any) -> str:
    if number.get(f"{NUMBER}decimal-places") != "0" or number.get(f"{NUMBER}grouping") == "true":
        return "0.0"
    embedded = {
        min(int(each.get(f"{NUMBER}position", 0)), MOST_DIGITS): each.text
        for each in number.iter(f"{NUMBER}embedded-text")
    }
    least = min(int(number.get(f"{NUMBER}min-integer-digits", 1)), MOST_DIGITS)
    places = range(max(least, 1, *(place + 1 for place in embedded)))
    return "".join(("0" if place < least else "#") + _escaped(embedded.get(place)) for place in reversed(places))


def _escaped(text: str | None) -> str:
    return "".join(f"\\{character}" for character in text or "")
