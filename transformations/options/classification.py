"""Options of the classification step."""

from __future__ import annotations

import hashlib
from typing import Literal, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.names import fold
from transformations.options.parsing import Options, no_repeats
from transformations.options.scalars import Name


class ExampleList(Options):
    """A list of articles that have their categories."""

    list_name: Name = Field(alias="list", description="The name of the list.")
    column: Name = Field(description="The list's column that holds the category.")
    sources: list[Name] = Field([], alias="from", description="The list's text columns, if their names differ.")


class ClassificationStep(Options):
    """Proposes a category for each row that has none, from articles that have one."""

    type: Literal["classification"] = "classification"
    name: Name = Field(description="The column to add, or whose empty cells to fill.")
    sources: list[Name] = Field(
        alias="from", min_length=1, description="The columns that say what the article is, such as its title."
    )
    examples: ExampleList | None = Field(None, description="A list to learn from. Unset, it learns from the catalogue.")
    precision: float | None = Field(
        None,
        description="Places rows unasked as far as this share of them is right, such as 0.95. Unset, all rows wait.",
    )

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        no_repeats(self.sources, "from")
        if fold(self.name) in map(fold, self.sources):
            raise Invalid(Message("classified_from_itself", name=self.name), "from")
        if self.precision is not None and not 0.5 <= self.precision < 1:
            raise Invalid(Message("precision_range"), "precision")
        return self

    @property
    def identity(self) -> str:
        """The same for steps that learn the same."""
        return hashlib.sha256(self.model_dump_json(exclude={"precision"}).encode()).hexdigest()
