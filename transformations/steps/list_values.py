"""A list's values as they enter another table: only the list itself says how its numbers are spelt."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.steps.evidence import proved_by_columns
from transformations.table import arrays
from transformations.table.column import Column, Writer
from transformations.table.reference import Reference
from transformations.values.numbers import ByMark, read_numbers

MAY_BE_GROUPED = "[0-9][.,][0-9]{3}(?:[^0-9]|$)"


def with_own_meaning(reference: Reference, name: str) -> Column:
    """A value that the list leaves in doubt is a user's spelling, which no file's decimal mark settles."""
    listed = reference.column(name)
    column = Column(listed.text, listed.known, writers=np.full(len(listed), Writer.USER, np.int8))
    if column.numbers.all() or not (arrays.found(column.text, MAY_BE_GROUPED) & ~column.numbers).any():
        return column
    decimal, grouped = np.zeros(len(column), bool), np.zeros(len(column), bool)

    def marks(proofs: ByMark, doubtful: ByMark) -> ByMark:
        proved = {mark for mark, rows in proofs.items() if rows.any()} or set(reference.decimal_mark)
        others = (other for other in reference.names if other != name)
        likely = proved or proved_by_columns({other: reference.column(other) for other in others})
        if len(likely) != 1:
            return {}
        (mark,) = likely
        decimal[:] = doubtful[mark]
        # That a mark groups thousands, only its own column or the configuration can show.
        grouped[:] = doubtful["," if mark == "." else "."] & bool(proved)
        return {mark: decimal | grouped}

    numbers = read_numbers(column, marks, frozenset).values
    return column.written_by(Writer.KNOWN_NUMBER, decimal).with_numbers(pc.if_else(pa.array(grouped), numbers, None))
