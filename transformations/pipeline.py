"""The one pipeline: files and a plan go in, a result comes out. It never knows what kind of run it is in."""

from __future__ import annotations

import time
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pyarrow as pa

from transformations.budget import Budget, within
from transformations.context import Context, Progress
from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import ConfigError, Problem, Refusal
from transformations.messages.message import Message
from transformations.messages.report import StageCounts
from transformations.options.row_steps import DeduplicateStep
from transformations.plan import Plan
from transformations.readers.delivery import read_delivery
from transformations.result import Result
from transformations.steps.duplicates import apply_deduplicate
from transformations.steps.kinds import apply_stage
from transformations.table.arrays import size_of
from transformations.table.column import Column
from transformations.table.reference import Reference, References
from transformations.table.table import Table
from transformations.writers.untyped_decimals import untyped_decimals

READING_SHARE = 0.5  # of the progress bar; steps take up to 0.9, and writing is left to the caller
FORMAT = "format"  # among the conventions
Observer = Callable[[str, Table], None]


def run(
    files: Sequence[InputFile],
    plan: Plan,
    *,
    references: References | None = None,
    limits: Limits | None = None,
    progress: Progress | None = None,
    observe: Observer | None = None,
) -> Result:
    """`progress` may raise to stop the run. `observe` sees the table after each stage."""
    return run_in(context_for(plan, references, limits, progress), files, plan, observe)


def context_for(plan: Plan, references: References | None, limits: Limits | None, progress: Progress | None) -> Context:
    context = Context(limits or Limits(), progress or (lambda label, fraction: None), plan.corrections, plan.answers)
    context.references, context.choices = references or {}, plan.choices
    context.stages = None if plan.delivery.script else plan.stages
    if missing := [name for name in plan.needed_lists if name not in context.references]:
        raise ConfigError(Problem((), Message("missing_list", list=name)) for name in missing)
    return context


def run_in(context: Context, files: Sequence[InputFile], plan: Plan, observe: Observer | None = None) -> Result:
    context.budget = Budget(context.limits, [file.path for file in files])
    context.references = {name: _counted(each, context.budget) for name, each in context.references.items()}
    context.file_name = files[0].name if files else ""
    try:
        context.span = (0, READING_SHARE)
        with within(context.budget):
            table = _timed(context, None, lambda: _read(files, plan, context), observe)
        table = run_stages(table, plan, context, observe)
        _refuse_if_all_in_doubt(table, plan, context)
        if not table.columns:
            raise Refusal(Message("no_columns"))
    except Refusal as refusal:
        refusal.complete(context.report)
        raise
    except (pa.ArrowCapacityError, pa.ArrowInvalid) as error:
        if isinstance(error, pa.ArrowInvalid) and "overflow" not in str(error):
            raise
        raise Refusal(Message("column_too_large")) from None
    return Result.of(table, plan, context)


def _counted(reference: Reference, budget: Budget) -> Reference:
    """What a step reads of a list is supplied text, like the file's."""

    @cache
    def column(name: str) -> Column:
        found = reference.column(name)
        budget.supplied += size_of(found.text)
        return found

    return replace(reference, column=column)


def _refuse_if_all_in_doubt(table: Table, plan: Plan, context: Context) -> None:
    report = context.report
    about_outputs = list(untyped_decimals(table, plan.outputs))
    report.questions += about_outputs
    if about_outputs or (report.questions and not len(table)):
        raise Refusal(Message("all_rows_in_doubt", questions=[each.message for each in report.questions]))


def run_stages(table: Table, plan: Plan, context: Context, observe: Observer | None, first: int = 0) -> Table:
    stages, as_read = plan.stages, table.text_bytes
    budget = context.budget
    budget.start_over(as_read, as_read)
    bounds = np.linspace(READING_SHARE, 0.9, len(stages) + 1).tolist()
    for position, stage in list(enumerate(stages))[first:]:
        context.step, context.label, context.span = position, stage.name, (bounds[position], bounds[position + 1])
        table = table.with_columns({name: replace(column, inputs=(name,)) for name, column in table.columns.items()})
        try:
            with within(budget):
                table = _timed(context, len(table), partial(apply_stage, table, stage, context), observe)
            budget.start_over(table.text_bytes, as_read)
            context.limits.check_table(Message("the_table"), len(table), len(table.columns), filled=table.held_cells)
        except Refusal as refusal:
            raise Refusal(Message("in_stage", stage=stage.name, refusal=refusal.message)) from None
    return table


def _timed(context: Context, rows_in: int | None, work: Callable[[], Table], observe: Observer | None) -> Table:
    rows, started = context.report.rows, time.perf_counter()
    before = replace(rows)
    context.advance(0)
    table = work()
    rejected, filtered = rows.rejected - before.rejected, rows.filtered - before.filtered
    seconds = round(time.perf_counter() - started, 3)
    context.report.stages.append(
        StageCounts(context.label, rows.read if rows_in is None else rows_in, len(table), rejected, filtered, seconds)
    )
    if observe:
        observe(context.label, table)
    return table


def _read(files: Sequence[InputFile], plan: Plan, context: Context) -> Table:
    table, unique = read_delivery(files, plan.delivery, context)
    if context.report.format:  # a mapping may depend on it, also for a row that is tried alone
        context.report.conventions[FORMAT] = [context.report.format]
    context.report.rows.read = len(table) + context.unreadable + context.passed_over
    if not context.report.rows.read:
        context.report.tell(Message("no_rows"))
    table = context.begin(Table(table.columns, np.arange(len(table)), table.origins))
    if plan.list_import and context.stages and _is_standard(plan, context):
        table = _without_deletions(table, context)
    return apply_deduplicate(table, DeduplicateStep.model_construct(columns=unique), context) if unique else table


def _without_deletions(table: Table, context: Context) -> Table:
    from transformations.steps.merging import after_stages
    from transformations.steps.update_columns import says_delete

    if (deletes := says_delete(table)).any():
        context.deleted = after_stages(table.keep(deletes), context, apply_stage, first=0)
    return context.drop(table, deletes, Message("deletions"))


def _is_standard(plan: Plan, context: Context) -> bool:
    """In a list's other files, `mode` is a column like any other."""
    return bool(context.noted) or any(each.file_type == "xml" for each in plan.delivery.formats)
