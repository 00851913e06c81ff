"""Reads what a column's name means, by the vocabulary in meanings.toml."""

from __future__ import annotations

import re
import tomllib
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from importlib.resources import files
from itertools import permutations, product
from typing import get_args

from transformations.options.steps import FieldType

MEASURES = {"mg", "g", "kg", "t", "lb", "lbs", "mm", "cm", "m", "ml", "l", "ct", "cent", "cents"}
CURRENCIES = {"eur": "eur", "euro": "eur", "€": "eur", "usd": "usd", "$": "usd", "gbp": "gbp", "£": "gbp", "chf": "chf"}
LANGUAGES = {"de": "de", "deu": "de", "en": "en", "eng": "en", "fr": "fr", "fra": "fr", "it": "it", "nl": "nl"}
QUALIFIERS = {measure: measure for measure in MEASURES} | CURRENCIES | LANGUAGES
LINKING_WORDS = {"de", "du", "d", "la", "l", "des", "in", "en"}
XML_WRAPPERS = re.compile(r"^(?:\w*(?:details|information)/)+", re.IGNORECASE)
XML_REPEAT = re.compile(r"^(?:\w*details?/)?(\w+)/(?=\1\w+$)", re.IGNORECASE)  # Price/PriceAmount


@dataclass(frozen=True)
class Meaning:
    key: str  # also the name that is proposed for a new target
    values: str | None
    type: FieldType | None
    otherwise: tuple[str, ...]
    maybe: tuple[str, ...]

    @property
    def is_price(self) -> bool:
        return self.key.endswith("price")

    @property
    def is_key(self) -> bool:
        return self.key in ("sku", "reference", "id")


@dataclass(frozen=True)
class NameMeaning:
    meaning: Meaning | None
    qualifier: str = ""  # the measure, currency or language at the end of the name


def words_of(name: str) -> list[str]:
    decomposed = unicodedata.normalize("NFKD", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).casefold())
    return re.findall(r"[^\W_]+|[€$£]", re.sub("[\u0300-\u036f]", "", decomposed).replace("#", " no "))


@lru_cache(maxsize=4096)
def spelling(name: str) -> str:
    """Equal for names that differ only in case, accents and separators. Signs such as % and + count."""
    return _joined(words_of(name)) + "".join(re.findall("[%+<>]", name))


def read_name(name: str, *, as_target: bool = False) -> NameMeaning:
    meanings, by_spelling, by_target = _vocabulary()
    if as_target and name in by_target:
        return NameMeaning(meanings[by_target[name]])
    words = words_of(XML_REPEAT.sub("", XML_WRAPPERS.sub("", name)))
    readings = [(words, "")]
    if len(words) > 1 and words[-1] in QUALIFIERS:
        readings.append((words[:-1], QUALIFIERS[words[-1]]))
    for stem, qualifier in readings:
        unlinked = [word for word in stem if word not in LINKING_WORDS]
        for attempt in (stem, unlinked) if qualifier or len(readings) == 1 else (stem,):
            if key := by_spelling.get(_joined(attempt)):
                # "Price %" is no price, but "VAT %" is a rate.
                fits = "%" not in name or key in ("tax_rate", "discount")
                return NameMeaning(meanings[key] if fits else None, qualifier)
    return NameMeaning(None)


def read_edition(name: str) -> NameMeaning:
    """What a price's name means without its date or running number: "Preis3 (EUR)", "List price Jan 2027"."""
    words = [part for word in words_of(name) for part in re.findall(r"\d+|\D+", word)]
    has_year = any(re.fullmatch(r"20\d\d", word) for word in words)
    # Without a year, a longer number is more likely a quantity: "Preis 100".
    passing = re.compile(rf"\d\d?|20\d\d|ab|from|q|kw|{pattern('MONTH').pattern}" if has_year else r"\d")
    reading = read_name(" ".join(word for word in words if not passing.fullmatch(word)))
    return reading if reading.meaning and reading.meaning.is_price and "%" not in name else NameMeaning(None)


def is_key_or_price(name: str) -> bool:
    """Generously: one word of the name that means a price is enough."""
    meaning = read_name(name, as_target=True).meaning or read_name(name.rpartition("/")[2]).meaning
    if meaning:
        return meaning.is_key or meaning.is_price
    return any(re.search(_data()["words"]["PRICE"], word) for word in words_of(name))


@cache
def pattern(name: str) -> re.Pattern[str]:
    """One of the vocabulary's [patterns]."""
    data = _data()
    return re.compile(re.sub("[A-Z]{2,}", lambda listed: f"(?:{data['words'][listed[0]]})", data["patterns"][name]))


def spellings() -> Iterator[tuple[str, str]]:
    """Every spelling in the vocabulary, with the key of its meaning."""
    data = _data()
    for key, entry in data["meanings"].items():
        yield spelling(key), key
        for phrase in entry["names"]:
            slots = [
                [word for choice in slot.split("|") for word in data["words"].get(choice, choice).split("|")]
                for slot in phrase.removeprefix("=").split()
            ]
            for order in [slots] if phrase.startswith("=") else permutations(slots):
                yield from ((_joined(list(words)), key) for words in product(*order))


def _joined(words: list[str]) -> str:
    return "".join(words).replace("ae", "a").replace("oe", "o").replace("ue", "u")


@cache
def _data() -> dict[str, dict]:
    return tomllib.loads(files(__package__).joinpath("meanings.toml").read_text("utf-8"))


@cache
def _vocabulary() -> tuple[dict[str, Meaning], dict[str, str], dict[str, str]]:
    entries = _data()["meanings"]
    meanings = {
        key: Meaning(
            key,
            entry.get("values"),
            entry.get("type") or (entry["values"] if entry.get("values") in get_args(FieldType) else None),
            tuple(entry.get("else", ())),
            tuple(entry.get("maybe", ())),
        )
        for key, entry in entries.items()
    }
    return meanings, dict(spellings()), {entry["targets"]: key for key, entry in entries.items() if "targets" in entry}
