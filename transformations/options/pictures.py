"""Options of the steps that are about pictures."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.options.parsing import Options
from transformations.options.scalars import Name


class PicturesStep(Options):
    """Gives each row its pictures from a delivered ZIP."""

    type: Literal["pictures"] = "pictures"
    name: Name = Field(description="The column that gets the pictures.")
    source: list[Name] = Field(
        [], alias="from", description="The columns in which the supplier names the files. With none, it is that column."
    )
    named_after: Name | None = Field(
        None, description="In place of those: the files are named after this column, as 4711.jpg and 4711_2.jpg are."
    )
    folder: Name | None = Field(None, description="Takes only the pictures in a folder of this name, such as large.")
    missing: Literal["empty", "reject"] = Field(
        "empty", description="What happens to a row whose picture was never delivered. It is reported either way."
    )

    @model_validator(mode="after")
    def _one_way(self) -> Self:
        if self.source and self.named_after:
            raise Invalid(Message("pictures_option"), "named_after")
        return self

    @property
    def sources(self) -> list[str]:
        return [self.named_after] if self.named_after else self.source or [self.name]


class LinkCheckStep(Options):
    """Has picture links checked after the job, which shows those that are broken. It changes no row."""

    type: Literal["link_check"] = "link_check"
    columns: list[Name] = Field(min_length=1, description="The columns with the links. | separates several in a cell.")
