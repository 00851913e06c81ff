"""Options that settle what a file leaves in doubt. Unset, the file has to prove its reading, or SDM asks."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from transformations.options.cell_reading import CellReading as CellReading
from transformations.options.parsing import Options
from transformations.options.scalars import Name


class ValueReading(Options):
    decimal_separator: Literal[".", ","] | None = Field(
        None, description="Settles values such as 1.299 where their column does not."
    )
    date_order: Literal["day_first", "month_first"] | None = Field(
        None, description="Settles dates such as 04/03/2027 where their column does not."
    )


class ArchiveReading(Options):
    file_in_zip: Name | None = Field(
        None, description="Of several tables in a ZIP archive, the one to read. * stands for any text. Unset, SDM asks."
    )


class TextReading(Options):
    garbled_text: Literal["repair", "keep"] | None = Field(
        None, description="What to do with text such as CÃ¢ble, which looks as if it was decoded wrongly."
    )


class RowReading(Options):
    has_header: bool | None = Field(None, description="When off, the first row is data, under Column A, Column B…")
    units_row: Literal["skip", "keep"] | None = Field(None, description="What to do with a row of units.")
    headings: Literal["skip", "keep", "fill_down"] | None = Field(
        None,
        description="What to do with headings and notes. Filled down, headings become the column Heading.",
    )
    totals: Literal["skip", "keep"] | None = Field(
        None, description="What to do with totals. Unset, labelled ones whose sum is right are left out."
    )
    second_table: Literal["append", "skip", "keep"] | None = Field(
        None, description="What to do with a further header and the rows below it. Unset, mere repeats are left out."
    )
    incomplete_rows: Literal["skip", "keep"] | None = Field(
        None, description="What to do with CSV rows that seem to lack a cell, or to be cut off within their last value."
    )
    quoted_lines: Literal["join", "keep"] | None = Field(
        None,
        description="Whether quoted CSV lines that look like whole rows are joined as one cell, or kept as rows.",
    )
    crossing_values: Literal["skip", "keep"] | None = Field(
        None, description="What to do with the few fixed-width lines whose text runs across the start of a column."
    )


class Reading(ValueReading, TextReading, RowReading, CellReading):
    """All of them, as they hold for one sheet or file in one run."""
