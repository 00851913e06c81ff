"""Options of a run whose rows are one supplier's articles."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.options.parsing import Options, no_repeats
from transformations.options.scalars import Count, Name, Number


class Guard(Options):
    """Holds back an article when one of its values changes too much. With neither limit, any change does."""

    column: Name = Field(description="The field to watch.")
    rise_percent: Number | None = Field(None, description="The largest rise that goes live unasked.")
    fall_percent: Number | None = Field(None, description="The largest fall that goes live unasked.")

    @model_validator(mode="after")
    def _not_negative(self) -> Self:
        for key in ("rise_percent", "fall_percent"):
            if (getattr(self, key) or 0) < 0:
                raise Invalid(Message("guard.negative"), key)
        return self

    @property
    def has_limits(self) -> bool:
        return self.rise_percent is not None or self.fall_percent is not None


class Articles(Options):
    key: list[Name] = Field(min_length=1)
    guards: list[Guard] = []
    mode: Literal["replace", "upsert"] = "replace"
    own_steps: Count = 0  # so many of the plan's steps are the supplier's, and the others the project's

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        no_repeats(self.key, "key")
        no_repeats((guard.column for guard in self.guards), "guards")
        return self
