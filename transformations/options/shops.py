"""Options of CSV files that are laid out for a shop's or a PIM's product import."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Literal, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.options.parsing import Options, no_repeats
from transformations.options.scalars import Name

System = Literal["shopify", "woocommerce", "akeneo", "akeneo_models"]
NEEDED_COLUMNS = {"shopify": ("Variant SKU", "Title"), "woocommerce": ("SKU",)}
MADE_COLUMNS = {
    "shopify": r"Option[123] (Name|Value)|Image (Src|Position)|Variant Image",
    "woocommerce": r"Type|Parent|Images|Attribute \d+ .*",
    "akeneo": "parent",
    "akeneo_models": "code|family_variant",
}


class Axis(Options):
    """One way in which the variants of a product differ."""

    name: Name = Field(description="Its name in the shop, such as Colour.")
    source: Name | None = Field(None, alias="from", description="The result's column, if it is named otherwise.")


class ShopLayout(Options):
    """Lays the columns, variants and pictures out as a system imports them."""

    system: System = Field(description="Akeneo imports the parents of variants from a file of their own.")
    parent: Name | None = Field(None, description="The column with the code that the variants of a product share.")
    axes: list[Axis] = Field([], description="The columns in which variants differ.")
    pictures: list[Name] = Field([], description="The columns with pictures, in order. | separates several in a cell.")
    picture_address: str | None = Field(
        None,
        description="For delivered pictures: the web address at which you put the bundle's folder of pictures.",
    )
    picture_attributes: list[Name] = Field([], description="For Akeneo: the attributes that take one picture each.")
    multiple: list[Name] = Field([], description="For Akeneo: the attributes whose cells hold several options.")
    family: Name | None = Field(None, description="For Akeneo: the code of the family, or the models' family variant.")

    @model_validator(mode="after")
    def _consistent(self) -> Self:
        no_repeats((axis.name for axis in self.axes), "axes")
        if self.picture_address and not re.fullmatch(r"https?://[^\s|?#]+", self.picture_address):
            raise Invalid(Message("shop_option.picture_address"), "picture_address")
        if self.parent and not self.axes:
            raise Invalid(Message("shop_option.axes"), "axes")
        if self.system == "akeneo_models" and not (self.parent and self.family):
            raise Invalid(Message("shop_option.models"), "family" if self.parent else "parent")
        if self.is_akeneo and self.pictures and not self.picture_attributes:
            raise Invalid(Message("shop_option.picture_attributes"), "picture_attributes")
        for key in () if self.is_akeneo else ("picture_attributes", "multiple", "family"):
            if getattr(self, key):
                raise Invalid(Message("shop_option.akeneo_only"), key)
        return self

    @property
    def is_akeneo(self) -> bool:
        return self.system.startswith("akeneo")

    @property
    def sources(self) -> list[str]:
        return [*filter(None, [self.parent]), *(axis.source or axis.name for axis in self.axes), *self.pictures]

    def check_columns(self, names: Sequence[str]) -> None:
        if self.system == "akeneo" and not names:
            raise Invalid(Message("shop_option.identifier"), "columns")
        for needed in NEEDED_COLUMNS.get(self.system, ()):
            if needed not in names:
                raise Invalid(Message("shop_option.needed", name=needed), "columns")
        no_repeats(self.picture_attributes, "shop", "picture_attributes")
        made = [*self.picture_attributes, *(["family"] if self.family else [])]
        for index, name in enumerate(names):
            if name in made or re.fullmatch(MADE_COLUMNS[self.system], name):
                raise Invalid(Message("shop_option.made", name=name), "columns", index)
