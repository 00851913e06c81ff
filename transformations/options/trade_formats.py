"""Options of BMEcat and DATANORM input formats. Neither needs any."""

from __future__ import annotations

import re
from datetime import date
from typing import Annotated, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.options.formats import IsUpdate, UniqueColumns
from transformations.options.reading import ArchiveReading, TextReading, ValueReading
from transformations.options.scalars import Encoding, Name

USUAL_PRICE_TYPES = ["net_customer", "net_list"]


def _day(text: str) -> str:
    try:
        return date.fromisoformat(text.strip()).isoformat()
    except ValueError:
        raise Invalid(Message("trade_option.day", text=text)) from None


def _listed(value: object) -> object:
    """A command line gives them as one text, with commas."""
    return re.findall(r'[^\s,"\[\]]+', value) if isinstance(value, str) else value


Code = Annotated[Name, AfterValidator(lambda text: text.strip().upper())]
PriceType = Annotated[Name, AfterValidator(lambda text: text.strip().lower())]


class TradeParams(ArchiveReading, ValueReading, TextReading):
    price_types: Annotated[list[PriceType], BeforeValidator(_listed)] = Field(
        [], description="The types of price to take, the best first. Unset, they are net_customer and net_list."
    )
    several_prices: Literal["lowest", "highest", "latest"] | None = Field(
        None, description="Which of several prices that all apply to take. Unset, SDM asks."
    )
    out_of_date: Literal["nearest", "empty"] | None = Field(
        None, description="What to take if all of a product's prices have expired or start later. Unset, SDM asks."
    )
    price_quantity: int | None = Field(
        None,
        ge=1,
        le=1_000_000,
        description="How many order units an update's prices are for, where no earlier delivery says. Unset, SDM asks.",
    )
    sender: Name | None = Field(None, description="The format fits only files whose header names this sender.")
    unique_columns: UniqueColumns = []
    is_update: IsUpdate = False


class BmecatParams(TradeParams):
    """A BMEcat input format."""

    rows: Literal["products", "prices"] = Field(
        "products", description="A row for each product, with the price of its lowest tier, or for each price."
    )
    language: Name | None = Field(None, description="Such as deu or eng. Unset, it is the catalogue's default.")
    territory: Code | None = Field(
        None, description="The country whose prices to take, such as DE. Unset, it is the catalogue's."
    )
    currency: Code | None = Field(
        None, description="The currency whose prices to take, such as EUR. Unset, it is the catalogue's."
    )
    valid_on: Annotated[str, AfterValidator(_day)] | None = Field(
        None, description="The day whose prices to take, such as 2027-01-31. Unset, it is the day of submission."
    )
    version: Literal["1.2", "2005"] | None = Field(None, description="The format fits only files of this version.")


class DatanormParams(TradeParams):
    """A DATANORM input format."""

    encoding: Encoding | None = Field(None, description="Used if the file is not UTF-8. Unset, it is cp850.")
    surcharges: Literal["base_price", "reject"] | None = Field(
        None, description="What to do with an article that has tiers or surcharges. Unset, SDM asks."
    )
    standard: Literal["datanorm"] = Field("datanorm", description="Tells a list's input_format from one for CSV.")
