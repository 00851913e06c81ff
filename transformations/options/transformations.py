"""Options of the transformations that change a cell's value."""

from __future__ import annotations

import re
from functools import reduce
from operator import or_
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from transformations.expressions.pattern import compiled
from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.names import fold
from transformations.options.parsing import Options
from transformations.options.scalars import CellValue, Character, Decimals, Number, Pattern
from transformations.options.units import UnitName

REGEX_FLAGS = {"ascii": re.ASCII, "multiline": re.MULTILINE, "ignorecase": re.IGNORECASE, "dotall": re.DOTALL}


class Capitalize(Options):
    """Changes upper and lower case."""

    name: Literal["capitalize"]
    which: Literal["start", "sentences", "words", "all", "none"] = Field(
        "sentences", description="What gets a capital: the start, each sentence, each word, every letter or none."
    )
    mode: Literal["loose", "strict"] = Field("loose", description="strict also puts all other letters in lower case.")


class TrimWhitespaces(Options):
    """Removes white space from both ends."""

    name: Literal["trim_whitespaces"]
    multiple: bool = Field(False, description="Also turns each run of spaces inside the text into one space.")


class Regex(Options):
    """Replaces what a regular expression finds."""

    name: Literal["regex"]
    pattern: Pattern = Field(description="A regular expression, in Python's syntax.")
    substitution: str = Field("", description="What replaces each match; \\1 is the first group.")
    flags: list[Literal["ascii", "multiline", "ignorecase", "dotall"]] = Field([], description="Python's regex flags.")
    force: bool = Field(False, description="Empties the values in which the pattern is not found.")

    @model_validator(mode="after")
    def _usable(self) -> Self:
        pattern = compiled(self.pattern, self.flag_bits)
        try:
            pattern.sub(self.substitution, "")
        except (re.error, IndexError, ValueError) as error:
            raise Invalid(
                Message("invalid_substitution", substitution=self.substitution, reason=str(error)), "substitution"
            ) from None
        return self

    @property
    def flag_bits(self) -> int:
        return reduce(or_, (REGEX_FLAGS[flag] for flag in self.flags), 0)


class Pad(Options):
    """Fills short values up to a length."""

    name: Literal["pad"]
    fill: Character = Field(description="The character to add.")
    length: int = Field(ge=0, le=1000, description="The length to reach. Longer values stay as they are.")
    direction: Literal["left", "right"] = Field("left", description="The side on which it is added.")


class Multiply(Options):
    """Multiplies numbers, exactly. Other values stay as they are."""

    name: Literal["multiply"]
    factor: Number = Field(description="The number to multiply by.")


class AddUnit(Options):
    """Writes a unit after the numbers that have none, for a measure field to convert."""

    name: Literal["add_unit"]
    unit: UnitName = Field(description="The unit, such as kg.")


class Round(Options):
    """Rounds numbers, halves away from zero."""

    name: Literal["round"]
    decimals: Decimals = Field(0, description="The digits after the point; the result always has that many.")


class Empty(Options):
    """Empties the cells that hold one of the listed texts."""

    name: Literal["empty"]
    values: list[str] = Field(min_length=1, description="Texts such as NULL or n/a. Surrounding space is ignored.")


class SetValue(Options):
    """Puts one value in every cell, empty ones too."""

    name: Literal["set_value"]
    replacement: CellValue = Field(description="The value.")


class MapValues(Options):
    """Replaces whole values from a list. Others stay as they are."""

    name: Literal["map_values"]
    values: dict[str, str] = Field(description="Each value and its replacement. Surrounding space is ignored.")
    match_case: bool = Field(False, description="When on, a value must have the listed letter case.")

    @model_validator(mode="after")
    def _unambiguous(self) -> Self:
        seen: dict[str, str] = {}
        for key, replacement in self.values.items():
            if seen.setdefault(key.strip() if self.match_case else fold(key), replacement) != replacement:
                raise Invalid(Message("listed_twice.loosely", name=key), "values", key)
        return self


class StripHtml(Options):
    """Removes HTML tags and decodes entities."""

    name: Literal["strip_html"]


Transformation = Annotated[
    Capitalize | TrimWhitespaces | Regex | Pad | Multiply | Round | Empty | SetValue | MapValues | StripHtml | AddUnit,
    Field(discriminator="name"),
]
