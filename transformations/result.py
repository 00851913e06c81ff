"""What a run gives back, and the files that a job keeps of it."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field
from operator import call
from pathlib import Path
from typing import IO, TYPE_CHECKING

import numpy as np
import pyarrow as pa

from transformations.context import Context
from transformations.masterdata.schemas import SCHEMAS
from transformations.messages.message import Message
from transformations.messages.report import Report
from transformations.options.outputs import CsvOutput
from transformations.plan import Output, Plan
from transformations.table import arrays, parquet, row_groups, threads
from transformations.table.list_update import UPDATE, Update
from transformations.table.pictures import Pictures
from transformations.table.rejects import (
    FAULTS,
    ROW_ID,
    as_text_table,
    in_file_order,
    rejected_table,
    stored_cause,
    stored_reason,
)
from transformations.table.table import Table, place
from transformations.writers.bundle import write_delivered
from transformations.writers.csv import csv_bytes, in_batches, note_formulas
from transformations.writers.output import write_output
from transformations.writers.rejected_xlsx import write_rejected_workbook

if TYPE_CHECKING:
    import pandas as pd

PICTURES = "pictures.zip"


def _update(table: Table, plan: Plan, context: Context) -> Update | None:
    if not (given := plan.list_import) or not (context.is_update or context.deleted is not None):
        return None
    key = SCHEMAS[given.list_type].target(given.key, given.mode).key
    return Update.of(table, context.deleted, key, is_stated=bool(context.is_update))


@dataclass(frozen=True)
class Result:
    table: Table
    rejected: pa.Table  # _id, _sheet, _row and _reason, then the row as supplied
    faults: pa.Table
    rejected_as_read: Table  # what a correction's preview starts from
    report: Report
    plan: Plan
    pictures: Pictures = field(default_factory=Pictures)  # readable while the delivery's files exist
    update: Update | None = None  # of a list

    @classmethod
    def of(cls, table: Table, plan: Plan, context: Context) -> Result:
        report, none = context.report, np.empty(0, np.int64)
        report.rows.output = len(table)
        context.pictures.tell_unused(table, report)
        no_rows = rejected_table(none, arrays.texts([]), none, arrays.texts([]), table.supplied(none))
        rejected = in_file_order([no_rows, *context.rejected])
        faults = pa.concat_tables([FAULTS.empty_table(), *context.faults])
        counts = (
            faults.group_by("cause", use_threads=False).aggregate([([], "count_all")]).to_pylist()
            if len(faults)
            else []
        )
        causes = [(stored_cause(found["cause"]), found) for found in sorted(counts, key=lambda c: -c["count_all"])]
        report.causes = [{"code": cause.code, "cause": cause, "count": found["count_all"]} for cause, found in causes]
        as_read = table if context.as_read is None else context.as_read
        rejected_as_read = as_read.keep(np.isin(as_read.ids, arrays.as_index(rejected[ROW_ID])))
        return cls(
            table,
            rejected,
            faults,
            rejected_as_read,
            report,
            plan,
            context.pictures,
            _update(table, plan, context),
        )

    def to_pandas(self) -> pd.DataFrame:
        """The output rows. Every column is text, and an empty cell is ""."""
        return self.table.to_arrow().to_pandas()

    def rejections(self, limit: int) -> list[str]:
        """The first rejected rows, each as its place and reasons."""
        rows = self.rejected.select([ROW_ID, "_sheet", "_row"]).slice(0, limit)
        faults = self.faults.filter(np.isin(arrays.as_index(self.faults[ROW_ID]), arrays.as_index(rows[ROW_ID])))
        reasons = defaultdict(list)
        for fault in faults.to_pylist():
            reasons[fault[ROW_ID]].append(stored_reason(fault))
        return [
            Message("place.with_reasons", place=place(row["_sheet"], row["_row"]), reasons=reasons[row[ROW_ID]])
            for row in rows.to_pylist()
        ]

    def write(self, output: Output, target: IO[bytes]) -> None:
        if isinstance(output.params, CsvOutput) and output.params.escape_formulas:
            note_formulas(self.table, self.report)
        write_output(self.table, output, target, self.pictures)

    def write_rejected(self, target: IO[bytes], *, as_workbook: bool = False) -> None:
        if as_workbook:
            write_rejected_workbook(self.rejected, self.faults, target)
        else:
            table = as_text_table(self.rejected)
            target.writelines(csv_bytes(list(table.columns), in_batches(table), CsvOutput()))

    def save(self, folder: Path, *meanwhile: Callable[[], None]) -> None:
        """Writes what a job keeps, while `meanwhile` writes more. Its notices are complete only after this."""
        writing = (
            lambda: parquet.write_table(self.table, folder / "output.parquet"),
            lambda: row_groups.write_arrow(self.rejected, folder / "rejected.parquet"),
            lambda: row_groups.write_arrow(self.faults, folder / "faults.parquet"),
            lambda: parquet.write_table(self.rejected_as_read, folder / "as_read.parquet", with_cells=True),
            lambda: note_formulas(self.table, self.report),
            *meanwhile,
        )
        threads.in_threads(call, writing, worthwhile=len(self.table) + len(self.rejected) > arrays.SLICE_ROWS)
        if self.update:
            self.update.write(folder / UPDATE)
        if self.pictures.archives:
            write_delivered(self.pictures, folder / PICTURES)
        for output in self.plan.outputs:
            (folder / "outputs").mkdir(exist_ok=True)
            with (folder / "outputs" / output.file_name).open("wb") as target:
                write_output(self.table, output, target, self.pictures)
