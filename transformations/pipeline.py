"""The one pipeline: files and a plan go in, a result comes out. It never knows what kind of run it is in."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

import numpy as np
import pyarrow as pa

from transformations.context import Context, Progress
from transformations.limits import Limits
from transformations.messages import report
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.plan import Plan
from transformations.readers.delivery import read_delivery
from transformations.readers.file import InputFile
from transformations.readers.match import OpenFile, read_first_fit
from transformations.result import Result
from transformations.steps.duplicates import enforce_unique
from transformations.steps.list_stages import in_schema_order, list_stages
from transformations.steps.stage import Stage, step_stage
from transformations.table.table import Table

READING_SHARE = 0.5  # of the progress bar; steps take up to 0.9, and writing is left to the caller
Observer = Callable[[str, Table], None]


def run(
    files: Sequence[InputFile],
    plan: Plan,
    *,
    limits: Limits | None = None,
    progress: Progress | None = None,
    observe: Observer | None = None,
) -> Result:
    """`progress` may raise to stop the run. `observe` sees the table after each stage."""
    context = Context(limits or Limits(), progress or (lambda label, fraction: None), plan.corrections, plan.answers)
    try:
        context.label, context.span = "Reading", (0, READING_SHARE)
        table = _timed(context, None, lambda: _read(files, plan, context), observe)
        table = run_stages(table, plan, context, observe)
        if context.report.questions and not len(table):
            raise Refusal(Message("all_rows_in_doubt", questions=[each.message for each in context.report.questions]))
        if not table.columns:
            raise Refusal("The result has no columns: the file is empty, or none of its columns is taken.")
    except Refusal as refusal:
        refusal.complete(context.report)
        raise
    except (pa.ArrowCapacityError, pa.ArrowInvalid) as error:
        if isinstance(error, pa.ArrowInvalid) and "overflow" not in str(error):
            raise
        raise Refusal("One column holds over 2 GB of text. Split the file.") from None
    return Result.of(table, plan, context)


def run_stages(table: Table, plan: Plan, context: Context, observe: Observer | None) -> Table:
    stages: list[Stage] = list_stages(plan.list_import) if plan.list_import else []
    stages += [step_stage(number, step) for number, step in enumerate(plan.steps, 1)]
    bounds = np.linspace(READING_SHARE, 0.9, len(stages) + 1).tolist()
    for position, stage in enumerate(stages):
        context.step, context.label, context.span = position, stage.name, (bounds[position], bounds[position + 1])
        table = table.with_columns({name: replace(column, inputs=(name,)) for name, column in table.columns.items()})
        try:
            table = _timed(context, len(table), partial(stage.apply, table, context=context), observe)
            context.limits.check_table("The table", len(table), len(table.columns))
        except Refusal as refusal:
            raise Refusal(Message("in_stage", stage=stage.name, refusal=refusal.message)) from None
    return in_schema_order(table, plan.list_import) if plan.list_import and not plan.steps else table


def _timed(context: Context, rows_in: int | None, work: Callable[[], Table], observe: Observer | None) -> Table:
    rows, started = context.report.rows, time.perf_counter()
    before = replace(rows)
    context.advance(0)
    table = work()
    rejected, filtered = rows.rejected - before.rejected, rows.filtered - before.filtered
    seconds = round(time.perf_counter() - started, 3)
    context.report.stages.append(
        report.Stage(context.label, rows.read if rows_in is None else rows_in, len(table), rejected, filtered, seconds)
    )
    if observe:
        observe(context.label, table)
    return table


def _read(files: Sequence[InputFile], plan: Plan, context: Context) -> Table:
    if plan.list_import:
        table, params = read_delivery(files, plan.list_import.config, context), plan.list_import.config.input_format
    else:
        if len(files) != 1:
            raise Refusal("A project reads one file at a time.")
        with closing(OpenFile(files[0], context.limits)) as file:
            table, matched = read_first_fit(file, plan.formats, context, must_fit=plan.must_fit)
        params = matched.params if matched else None
    context.report.rows.read = len(table) + context.unreadable + context.passed_over
    if not context.report.rows.read:
        context.report.notice("no_rows", "The file has a header, but no rows.")
    table = context.begin(Table(table.columns, np.arange(len(table)), table.origins))
    return enforce_unique(table, params.unique_columns, context) if params and params.unique_columns else table
