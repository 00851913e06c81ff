"""Options of the files that a project writes."""

from __future__ import annotations

from typing import Literal, Self

from pydantic import Field, model_validator

from transformations.messages.errors import Invalid
from transformations.messages.message import Message
from transformations.options.parsing import Options, no_repeats
from transformations.options.scalars import CsvMark, Encoding, Name
from transformations.options.shops import ShopLayout


class OutputColumn(Options):
    """One column of an output file."""

    name: Name = Field(description="The column's name in the file.")
    source: Name | None = Field(None, alias="from", description="The result's column, if it is named otherwise.")


class OutputParams(Options):
    """What every output has."""

    columns: list[OutputColumn] = Field([], description="The columns to write, in order. With none, all are written.")
    with_pictures: bool = Field(False, description="Makes a ZIP of the file and the delivered pictures that it names.")

    @model_validator(mode="after")
    def _distinct(self) -> Self:
        no_repeats((column.name for column in self.columns), "columns")
        return self

    @property
    def sources(self) -> list[str]:
        """The result's columns that it names."""
        return [column.source or column.name for column in self.columns]


class DataOutput(OutputParams):
    """A JSON Lines or Parquet output."""

    typed: bool = Field(
        False, description="Writes number, integer, date and boolean fields as such. When off, every value is text."
    )


class CsvOutput(OutputParams):
    """A CSV output."""

    separator: CsvMark = Field(",", description="One character, or tab.")
    encoding: Encoding = Field("utf-8", description="Such as cp1252, or utf-8-sig for UTF-8 that Excel recognizes.")
    decimal_separator: Literal[".", ","] = Field(".", description="The decimal mark of numbers. Text is left alone.")
    escape_formulas: bool = Field(True, description="Puts ' before text that a spreadsheet would run as a formula.")
    shop: ShopLayout | None = Field(None, description="Lays the file out for Shopify, WooCommerce or Akeneo.")

    @model_validator(mode="after")
    def _writable(self) -> Self:
        if self.separator == '"' or self.separator.encode(self.encoding, "ignore") == "".encode(self.encoding):
            raise Invalid(Message("unwritable_separator"), "separator")
        if self.shop:
            self.shop.check_columns([column.name for column in self.columns])
            is_plain = self.encoding.lower().replace("-", "").startswith("utf8") and self.decimal_separator == "."
            if not (is_plain and (self.separator == "," or self.shop.is_akeneo)):
                raise Invalid(Message("shop_option.dialect"), "shop")
        return self

    @property
    def sources(self) -> list[str]:
        return [*super().sources, *(self.shop.sources if self.shop else ())]


class XlsxOutput(OutputParams):
    """An Excel output."""

    sheet_name: str = Field("Data", description="The sheet's name.")

    @model_validator(mode="after")
    def _valid_sheet_name(self) -> Self:
        name = self.sheet_name
        if not 0 < len(name) <= 31 or set(name) & set("[]:*?/\\") or name != name.strip("'") or not name.isprintable():
            raise Invalid(Message("invalid_sheet_name"), "sheet_name")
        return self


OUTPUT_PARAMS: dict[str, type[OutputParams]] = {
    "csv": CsvOutput,
    "xlsx": XlsxOutput,
    "jsonl": DataOutput,
    "parquet": DataOutput,
}
