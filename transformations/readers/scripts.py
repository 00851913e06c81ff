"""Runs an import script that the operator installed."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import pandas as pd
import pyarrow as pa

from transformations.context import Context
from transformations.masterdata.options import installed_scripts
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.reading import Reading
from transformations.readers.combine import Part
from transformations.readers.excel.cells import Oddities, read_cells
from transformations.readers.header import name_columns
from transformations.table.column import Column
from transformations.table.table import Table


def run_script(name: str, parts: Sequence[Part], context: Context) -> Table:
    """The script gets one DataFrame of text for each file, in order, and returns one in the list's target columns."""
    frames = [part.table.to_arrow().to_pandas() for part in parts]
    try:
        result = installed_scripts()[name].load()(frames)
    except (LookupError, ValueError) as error:
        raise Refusal(Message("script.failed", name=name, kind=type(error).__name__, error=str(error))) from error
    if not isinstance(result, pd.DataFrame):
        raise TypeError(f"The import script {name!r} must return a pandas DataFrame.")
    context.limits.check_table(Message("script.result"), *result.shape)
    context.report.tell(Message("script", name=name, made=len(result), given=sum(map(len, frames))))
    context.read_as(label := f"result of {name}", context.answered(Reading.model_construct()))
    columns = [_as_column(result.iloc[:, position]) for position in range(result.shape[1])]
    return name_columns(label, list(map(str, result.columns)), columns, np.arange(1, len(result) + 1))


def _as_column(series: pd.Series) -> Column:
    if pd.api.types.is_string_dtype(series):
        return Column(pa.array(series, pa.string(), from_pandas=True).fill_null(""))
    values = series.astype(object).where(series.notna(), None).tolist()
    return read_cells(
        [v if isinstance(v, int | float) or v is None or hasattr(v, "isoformat") else str(v) for v in values],
        Oddities(),
    )
