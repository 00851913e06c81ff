"""GTIN check digits, for a whole column at once."""

from __future__ import annotations

import numpy as np
import pyarrow.compute as pc

from transformations.table import arrays
from transformations.table.arrays import Mask, Text

WEIGHTS = np.array([3, 1] * 7, np.int16)


def shortened_by_excel(text: Text) -> Mask:
    """Long codes that were saved as Excel shows them, such as 4,00638E+12."""
    return arrays.found(text, r"^0*[1-9](?:[.,][0-9]+)?[eE]\+1[0-9]$", needing="+")


def check_gtins(text: Text) -> tuple[Mask, Mask]:
    """The values that have a GTIN's 8, 12, 13 or 14 digits, and those whose check digit is right too."""
    shaped = arrays.found(text, "^(?:[0-9]{8}|[0-9]{12,14})$")
    padded = arrays.raw_bytes(pc.ascii_lpad(arrays.kept(text, shaped), 14, "0"))
    digits = np.frombuffer(padded, np.uint8).reshape(-1, 14) - ord("0")
    right = shaped.copy()
    right[shaped] = digits @ WEIGHTS % 10 == 0
    return shaped, right
