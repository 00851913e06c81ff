"""Explanations of an output row. Nothing is stored for them beforehand: a worker runs the upload again."""

from collections.abc import Sequence
from typing import Any

from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.review.plans import chosen_plan, subject_of
from imports.review.rejected import corrections_by_row
from transformations import InputFile, Plan
from transformations.review.explain import explain_row


def freeze(explanation: Job) -> None:
    applied = subject_of(explanation).corrections.filter(is_applied=True)
    explanation.draft["corrections"] = list(applied.values_list("pk", flat=True))


def work(attempt: Attempt, files: Sequence[InputFile]) -> None:
    plan, row = Plan.parse(chosen_plan(attempt.job)), attempt.job.draft["row"]
    cells = explain_row(files, plan, row, limits=configured_limits(), progress=attempt.report_progress)
    attempt.finish(Status.DONE, {"cells": [{"name": name, **cell} for name, cell in cells.items()]})


def explained_cell(explanation: Job, position: int) -> dict[str, Any]:
    """One cell of a finished explanation, with the fixes that each stage's values got and whether they changed."""
    cell, row = explanation.report["cells"][position], explanation.draft["row"]
    applied = subject_of(explanation).corrections.filter(pk__in=explanation.draft["corrections"])
    fixes = {
        (fix.step, fix.column): fix for fix in corrections_by_row(applied.select_related("created_by"), [row])[row]
    }
    before = [source["value"] for source in cell["sources"]]
    for stage in cell["stages"]:
        stage["fixes"] = [fixes[stage["step"], name] for name in stage["values"] if (stage["step"], name) in fixes]
        stage["pairs"] = list(stage["values"].items())  # a template would take a column named "items" for the method
        stage["is_changed"], before = list(stage["values"].values()) != before, list(stage["values"].values())
    return dict(cell)
