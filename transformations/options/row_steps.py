"""Options of the compute, filter, deduplicate, lookup and variants steps."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.options.parsing import Options, no_repeats
from transformations.options.scalars import Condition, Expression, Name


class ComputedField(Options):
    """A column and the expression that fills it."""

    name: Name = Field(description="The column to add or replace.")
    expression: Expression = Field(description="A calculation or text, such as round(price / per, 4).")
    only_empty: bool = Field(
        False, description="Fills only the empty cells, as a default. It never overwrites a list's live values."
    )


class ComputeStep(Options):
    """Adds or replaces columns with the results of expressions."""

    type: Literal["compute"] = "compute"
    fields: list[ComputedField] = Field([], description="The columns to compute. Each can use those before it.")
    drop: list[Name] = Field([], description="Columns to remove afterwards.")

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if not self.fields and not self.drop:
            raise Invalid(Message("nothing_to_compute"), "fields")
        return self


class FilterStep(Options):
    """Keeps the rows that pass a test."""

    type: Literal["filter"] = "filter"
    keep: Condition = Field(description="The test, such as status != 'old' and price > 0.")


class DeduplicateStep(Options):
    """Removes the rows that repeat an earlier row's key."""

    type: Literal["deduplicate"] = "deduplicate"
    columns: list[Name] = Field([], description="The columns that together identify a row. With none, all do.")
    differing: Literal["reject", "drop"] = Field(
        "reject", description="What happens to a repeat whose other values differ from the first row's."
    )


class LookupStep(Options):
    """Finds each row's record in a list, and takes columns from it."""

    type: Literal["lookup"] = "lookup"
    list_name: Name = Field(alias="list", description="The name of the list.")
    on: dict[Name, Name] = Field(
        min_length=1, description="Each key column here, and the list's column that it equals."
    )
    take: list[Name] = Field([], description="The list's columns to add.")
    missing: Literal["reject", "empty", "drop"] = Field(
        "reject", description="What happens to a row that has no record in the list."
    )
    found: Literal["keep", "drop"] = Field("keep", description="What happens to a row that has one.")

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        no_repeats(self.take, "take")
        return self


class VariantsStep(Options):
    """Groups articles as the variants of one product, and adds that product's code."""

    type: Literal["variants"] = "variants"
    name: Name = Field(description="The new column, for the parent's code.")
    by: list[Name] = Field(min_length=1, description="The columns that name the product. Their values make its code.")
    axes: list[Name] = Field([], description="The columns in which variants differ. A repeat rejects the later row.")
    shared: list[Name] = Field([], description="The columns in which they agree. Another value rejects the later row.")

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        seen: set[str] = set()
        for key in ("by", "axes", "shared"):
            for position, name in enumerate(getattr(self, key)):
                if name in seen and (key == "axes" or name not in self.by):
                    raise Invalid(Message("listed_twice", name=name), key, position)
                seen.add(name)
        return self
