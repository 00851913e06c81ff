"""Proposes a field's type from its meaning and its values, and says what that type would cost."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pyarrow.compute as pc

from transformations.context import Context
from transformations.messages.message import Message
from transformations.options.parsing import parse
from transformations.options.steps import FieldType, NormalizationStep
from transformations.steps.normalization import apply_normalization
from transformations.suggest.formats.words import key_rank, mentions
from transformations.suggest.mappings import Source
from transformations.table import arrays
from transformations.table.table import Table
from transformations.values.gtin import check_gtins
from transformations.values.meanings import Meaning, pattern, words_of

# The share of values that a proposed type may reject. A price left as text does more harm than a row in review.
TOLERATED, TOLERATED_IN_PRICES = 0.2, 0.5
CHECKED = ("number", "integer", "date", "gtin", "boolean")


@dataclass
class Typing:
    type: FieldType | None = None
    caution: str = ""
    padding: list[dict[str, Any]] = field(default_factory=list)  # the transformations that restore a GTIN's zeros
    restores_zeros: bool = False  # in this very file


def propose_type(table: Table, source: Source, meaning: Meaning | None, fixed: FieldType | None = None) -> Typing:
    """`meaning` is the target's, and `fixed` the type that the project has given it already."""
    meaning = meaning or source.reading.meaning
    wanted = fixed or (meaning.type if meaning else _by_values(table, source))
    if wanted not in CHECKED or not source.traits.samples:
        return Typing(wanted)
    column = table.columns[source.name]
    padding = _padding(table, source.name) if wanted == "gtin" else []
    count, value = _misfits(table, source.name, wanted, padding)
    is_short = bool(padding and arrays.found(column.text, f"^[0-9]{{9,{padding[0]['length'] - 1}}}$").any())
    if not count:
        return Typing(wanted, Message("gtin_padded") if is_short else "", padding, is_short)
    tolerated = TOLERATED_IN_PRICES if meaning and meaning.is_price else TOLERATED
    if fixed or count <= tolerated * (~arrays.blank(column.text)).sum():
        return Typing(wanted, Message("type_rejects", count=count, rows=len(table), value=value), padding, is_short)
    return Typing(None, Message("type_left_out", count=count, rows=len(table), value=value), padding, is_short)


def _by_values(table: Table, source: Source) -> FieldType | None:
    """For a name that the vocabulary lacks. Digits alone prove nothing, since codes have them too."""
    column, traits = table.columns[source.name], source.traits
    if traits.proved == "ean":
        return "gtin"
    if key_rank(source.name):
        return None
    if traits.type or "number" not in traits.could_be or arrays.found(column.text, "^0[0-9]").any():
        return traits.type
    has_fractions = (column.numbers & arrays.found(column.text, r"\.")).any()
    return "number" if has_fractions or traits.proved == "price" or mentions(pattern("AMOUNT"), source.name) else None


def _padding(table: Table, name: str) -> list[dict[str, Any]]:
    """Number cells cannot hold leading zeros, so next month's may lack them even if these do not."""
    column = table.columns[name]
    short = arrays.kept(column.text, arrays.found(column.text, "^[0-9]{9,11}$"))
    if not column.numbers.any() and not (len(short) and check_gtins(pc.ascii_lpad(short, 13, "0"))[1].any()):
        return []
    return _padding_to(12 if "upc" in words_of(name) else 13)


def is_padding(transformation: Mapping[str, Any]) -> bool:
    return any(entry.items() <= transformation.items() for length in (12, 13) for entry in _padding_to(length))


def _padding_to(length: int) -> list[dict[str, Any]]:
    # A GTIN of eight digits is whole as it is.
    unpadded = {"name": "regex", "pattern": rf"^0{{{length - 8}}}(\d{{8}})$", "substitution": r"\1"}
    return [{"name": "pad", "fill": "0", "length": length}, unpadded]


def _misfits(table: Table, name: str, kind: str, padding: list[dict[str, Any]]) -> tuple[int, str]:
    """How many rows the type rejects, and the first one's value. Rows that a question would settle do not count."""
    step = parse(NormalizationStep, {"fields": [{"name": name, "type": kind, "transformations": padding}]})
    alone, context = table.with_columns({name: replace(table.columns[name], anchor=None)}), Context()
    kept = apply_normalization(alone, step, context)
    count = len(table) - len(kept) - sum(question.count for question in context.report.questions)
    if count <= 0:
        return 0, ""
    rejected = ~np.isin(table.ids, kept.ids)
    return count, arrays.kept(table.columns[name].text, rejected)[0].as_py()
