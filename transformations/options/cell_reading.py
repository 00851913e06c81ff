"""Options that settle what a workbook's cells leave in doubt."""

from __future__ import annotations

from typing import Literal

from pydantic import Field

from transformations.options.parsing import Options


class CellReading(Options):
    struck_out: Literal["skip", "keep"] | None = Field(None, description="What to do with struck-out rows and text.")
    strike_rules: Literal["ignore"] | None = Field(
        None, description="What to do with conditional formats that strike text out."
    )
    long_numbers: Literal["keep", "empty"] | None = Field(
        None, description="What to do with number cells so long that the spreadsheet may have lost their last digits."
    )
    unsaved_formulas: Literal["empty"] | None = Field(
        None, description="What to do with formulas with no saved result."
    )
