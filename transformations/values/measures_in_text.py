"""Finds measures in titles. Where a title can be read in two ways, it gives nothing."""

from __future__ import annotations

import re
from collections.abc import Iterable
from functools import cache, partial

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.options.units import UNCLEAR, Unit, find_unit, units, with_plurals
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.column import Column
from transformations.values import measures
from transformations.values.lookalikes import are_lookalikes
from transformations.values.measures import FRACTION, HALVED, IS_FRACTION
from transformations.values.numbers import ByMark, read_numbers

GAP = f"{measures.SPACE}?"
DIGITS = "[0-9]{1,9}(?:[.,'’\u00a0\u202f][0-9]{1,9}){0,3}"
NUMBER = f"(?:{FRACTION}|{DIGITS})"
KELVINS = "[1-9][0-9]?[.,]?[0-9][05]0"  # of a lamp; 100K is a resistor, and 4670K a processor
TIMES = f"{GAP}[xX×*]{GAP}"
UNTIL = rf"{GAP}(?:[-–/|+±~…]|\.\.\.?|\+/-|bis|to|à|oder|or|ou|auf){GAP}[-+−]?"
LETTER = r"0-9A-Za-zÀ-ÖØ-öø-ÿ²³"
# After a letter, with or without a hyphen, digits are part of a code: V2A, KG-39W.
BEFORE = rf"(?:^|[^{LETTER}.,/#+\-]|(?:^|[^0-9])[,/+]|[a-z]{{2}}\.|(?:^| )-|Ø|ø)"
# A slash and a letter make another unit, as in g/m². A plus is an energy class.
AFTER = rf"(?:$|[^{LETTER}/+^\-]|[/+](?:$|[0-9 ])|/[A-Za-z]{{4}}|-(?:$|[ A-Za-z]))"
# Most matches are like this, and a small pattern takes them apart several times as fast.
PLAIN_DIMENSIONS = r"^ ?(?P<n1>[0-9]+) ?x ?(?:(?P<n2>[0-9]+) ?x ?)?(?P<n3>[0-9]+) ?(?P<u3>[cm]m)[ ,]?$"
# These are also words, sizes or parts of codes, so in a title they are no unit.
NO_UNITS = {"in", "mi", "an", "once", "tag", "st", "d", "s", "C", "F", "B", "'", "’", "′", "Go", "To", "Mo", "each"}
ANY_CASE = {"W", "V", "l", "K"}  # of one letter
IN_CAPITALS = {"m": "M", "g": "G"}  # unless the whole title is, these are more often a brand or a network
WITHOUT_THOUSANDTHS = {"W", "lm", "K", "mAh", "rpm", "ml"}  # so 1.500 W is never 1.5 W


def find_measures(text: Text, to: Unit, position: int | None, mark: str | None) -> tuple[Text, Mask]:
    """The numbers in the unit `to`, or empty cells. And the rows that are empty because their measure is unclear."""

    def work(part: Text) -> tuple[Text, Mask]:
        capitals = arrays.as_mask(pc.ascii_is_upper(part))
        number, unit = _found(part, to, position, in_capitals=False)
        if capitals.any() and to.kind in ("length", "mass"):
            own = _found(arrays.kept(part, capitals), to, position, in_capitals=True)
            number, unit = (
                arrays.replaced(all_, capitals, some) for all_, some in zip((number, unit), own, strict=True)
            )
        number = pc.if_else(pa.array(are_lookalikes(part, unit, to.kind)), "", number)
        values = arrays.on_distinct(arrays.joined(number, unit, separator="\t"), lambda some: _read(some, to, mark))
        return values, arrays.filled(unit) & ~arrays.filled(values)

    found = arrays.slices(work, text)
    return arrays.concat([values for values, _ in found]), np.concatenate([unclear for _, unclear in found])


def _found(text: Text, to: Unit, position: int | None, *, in_capitals: bool) -> tuple[Text, Text]:
    """Each title's number and unit. A unit without a number stands for a measure that is unclear."""
    pattern = (_dimensions if position else _single)(to, in_capitals)
    # Finding a match is many times quicker than taking it apart.
    rows = arrays.found(text, pattern)
    titles = arrays.whole(arrays.kept(text, rows))
    plain = pc.extract_regex(_matches(titles, pattern), PLAIN_DIMENSIONS) if position else None
    others = np.ones(len(titles), bool) if plain is None else arrays.as_mask(plain.is_null())
    parts = pc.extract_regex(arrays.whole(arrays.kept(titles, others)), pattern)

    def part(name: str) -> Text:
        has_it = plain is not None and plain.type.get_field_index(name) >= 0
        own = pc.struct_field(plain, name) if has_it else arrays.repeated("", len(titles))
        return arrays.replaced(own, others, pc.struct_field(parts, name).fill_null(""))

    def first_of(*names: str) -> Text:
        return pc.coalesce(*(pc.if_else(pc.equal(part(name), ""), None, part(name)) for name in names), "")

    if position:
        of_two = pc.equal(part("n2"), "")
        number = [part("n1"), first_of("n2", "n3"), pc.if_else(of_two, "", part("n3"))][position - 1]
        # A number without a unit has that of the next one that has any.
        unit = pc.if_else(pc.equal(number, ""), "", first_of(*(f"u{n}" for n in range(position, 4))))
    else:
        number, unit = part("number"), first_of("unit", "inch")
    number = pc.if_else(pc.equal(first_of("lead", "tail"), ""), number, "")
    empty = arrays.repeated("", len(text))
    return arrays.replaced(empty, rows, number), arrays.replaced(empty, rows, unit)


def _matches(titles: Text, pattern: str) -> Text:
    """The first match in each, without its groups."""
    marked = pc.replace_substring_regex(titles, pattern, "\x1f\\0\x1f")
    return pc.list_element(pc.split_pattern(marked, "\x1f", max_splits=2), 1)


@cache
def _single(to: Unit, in_capitals: bool) -> str:
    unit, is_length = _any_unit(to, in_capitals), to.kind == "length"
    number = KELVINS if to.symbol == "K" else f"[-−+]?{NUMBER}" if to.kind == "temperature" else NUMBER
    # The end of a range is no value, nor is the last of several lengths.
    lead = rf"{number}{UNTIL}|{number}, {number}, |[<>≤≥±]{GAP}" + (f"|(?:{NUMBER}{TIMES})+" if is_length else "")
    counted = f"M[0-9]{{1,2}}{TIMES}" if is_length else f"[0-9]{{1,3}}(?:{TIMES}|G)"
    inch = r"(?P<inch>in(?:$|[,;.)]| - ))" if is_length else r"(?P<inch>\z.)"  # never that of "5 in 1" or "3 in weiß"
    return (
        rf"{BEFORE}(?:{counted})??(?P<lead>{lead})??(?P<number>{number}|[1-9][0-9]{{0,2}} [0-9]{{1,3}})(?:{GAP}|-)"
        rf"(?:(?P<unit>{unit})(?:(?P<tail>{UNTIL}{NUMBER}{GAP}(?:{unit}){AFTER})|{TIMES}[0-9]|{AFTER})|{inch})"
    )


@cache
def _dimensions(to: Unit, in_capitals: bool) -> str:
    unit = _any_unit(to, in_capitals) + (r"|in\b" if to.kind == "length" else "")
    side = "(?:[LBHTWDPlbhtwdpØø]:? ?)?"
    first, middle, last = (f"{side}(?P<n{n}>{NUMBER}){GAP}(?P<u{n}>{unit})" for n in (1, 2, 3))
    chain = rf"{first}?{TIMES}(?:{middle}?{TIMES})?{last}(?P<tail>(?:{TIMES}|[-–/]){NUMBER})?"
    return rf"{BEFORE}(?P<lead>{NUMBER}[-–/]|(?:M?{NUMBER}{TIMES})+)??{chain}{AFTER}"


def _any_unit(to: Unit, in_capitals: bool) -> str:
    """A colour temperature is not a temperature in degrees."""
    own = [unit for unit in units() if unit.kind == to.kind and (unit.symbol == "K") == (to.symbol == "K")]
    symbols = {spelt for unit in own for symbol in unit.symbols for spelt in _as_typed(symbol)} - NO_UNITS
    words = {plural for unit in own for word in unit.words if word not in NO_UNITS for plural in with_plurals(word)}
    exact = {symbol for symbol in symbols if len(symbol) == 1 and symbol not in ANY_CASE}
    exact |= {IN_CAPITALS[symbol] for symbol in symbols & IN_CAPITALS.keys() if in_capitals}
    return f"(?i:{_any_of(symbols - exact | words)})" + (f"|{_any_of(exact)}" if exact else "")


def _as_typed(symbol: str) -> set[str]:
    return {symbol, symbol.replace("²", "2").replace("³", "3"), symbol.replace("°", "° ").strip()}


def _any_of(spellings: Iterable[str]) -> str:
    return "|".join(re.sub(r"[()^.]", r"\\\g<0>", each) for each in sorted(spellings, key=lambda s: (-len(s), s)))


def _last(two_numbers: str) -> str | None:
    """That of "Serie 4 60 cm". But "1 500 W", "220 240 V" and "124 5 cm" are each one value that has lost a mark."""
    first, last = map(int, two_numbers.split())
    is_grouped = first < 100 and len(two_numbers.split()[1]) == 3
    return None if is_grouped or last < 10 or 10 <= first < last <= 10 * first else str(last)


def _read(pairs: Text, to: Unit, mark: str | None) -> Text:
    digits, spelt = (pc.list_element(pc.split_pattern(pairs, "\t"), n) for n in (0, 1))
    encoded = spelt.dictionary_encode()
    found = [find_unit(each.rstrip(",;.)- "), to.kind) or UNCLEAR for each in encoded.dictionary.to_pylist()]
    index = arrays.as_index(encoded.indices)

    def is_in(symbols: Iterable[str]) -> Mask:
        return np.array([unit.symbol in symbols for unit in found], bool)[index]

    is_fraction = arrays.found(digits, IS_FRACTION)
    unclear = np.array([unit.kind != to.kind for unit in found], bool)[index] | (is_fraction & ~is_in(HALVED))
    digits = arrays.patched(
        digits, ~is_fraction & arrays.found(digits, " "), partial(arrays.each_distinct, function=_last)
    )
    digits = arrays.patched(digits, is_fraction, lambda some: arrays.each_distinct(some, measures.from_fraction))
    digits = pc.if_else(pa.array(unclear), "", digits.fill_null(""))
    grouped = is_in(WITHOUT_THOUSANDTHS) & arrays.as_mask(pc.ends_with(digits, "0"))

    def marks(_: object, doubtful: ByMark) -> ByMark:
        if mark:
            return {mark: doubtful["."] | doubtful[","]}
        return {".": doubtful[","] & grouped, ",": doubtful["."] & grouped}

    numbers = read_numbers(Column(digits, is_fraction & arrays.filled(digits)), marks, frozenset).values
    own = [unit if unit.kind == to.kind else to for unit in found]
    return measures.converted(numbers, own, index, to)[0].fill_null("")
