"""Explanations of an output row. A worker reads a large job's from its trace, and else runs the upload again."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import Any

from django.utils.translation import gettext_lazy

from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.jobs.requests import JobRequest
from imports.jobs.results import open_table
from imports.jobs.waking import QUICK_QUEUE
from imports.masterdata.choices import Choice, Sender
from imports.masterdata.models import ListVersion
from imports.review.plans import corrected_plan, subject_of
from imports.review.rejected import corrections_by_row
from transformations import InputFile, Plan
from transformations.review.explain import explain_row
from transformations.review.trace import explain_traced
from transformations.table.pages import shown_json
from transformations.table.reference import References
from transformations.values.vocabulary import loosely


class Explanation(JobRequest):
    kind = "explanation"
    label = gettext_lazy("Explanation of a row")
    queue = QUICK_QUEUE
    is_short_lived = True

    row: int
    corrections: list[int]  # those that are in the result
    column: int | None = None  # the one that is asked about; the answer has all that come at the same cost

    def freeze(self, job: Job) -> None:
        job.target_name = subject_of(job).target_name

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        job = subject_of(attempt.job)
        if (cells := self._traced(job)) is None:
            with self.references(attempt.job) as lists:
                cells = self._traced(job, lists) or self._from_a_run(attempt, files, lists)
        shown = shown_json(cells, len(cells))
        attempt.finish(Status.DONE, {"cells": [cell and {"name": name, **cell} for name, cell in shown.items()]})

    def _from_a_run(self, attempt: Attempt, files: Sequence[InputFile], lists: References) -> dict[str, Any]:
        plan, progress = Plan.parse(corrected_plan(subject_of(attempt.job), self.corrections)), attempt.report_progress
        return explain_row(files, plan, self.row, references=lists, limits=configured_limits(), progress=progress)

    def _traced(self, job: Job, lists: References | None = None) -> dict[str, Any] | None:
        if set(job.corrections.filter(is_applied=True).values_list("pk", flat=True)) != set(self.corrections):
            return None  # the job has another result by now
        with suppress(FileNotFoundError), open_table(job, "trace") as trace, open_table(job, "output") as output:
            cells = explain_traced(trace, output, self.row, lists)
            return cells if self.is_among(list(cells.values())) else None
        return None

    def is_among(self, cells: list[Any]) -> bool:
        return all(cells if self.column is None else cells[self.column : self.column + 1])

    def is_answered_by(self, explanation: Job) -> bool:
        other = explanation.request_as(Explanation)
        if (other.row, other.corrections) != (self.row, self.corrections):
            return False
        return self.is_among(explanation.report["cells"]) if explanation.status == Status.DONE else other == self


def explained_cell(explanation: Job, position: int) -> dict[str, Any]:
    """One cell of a finished explanation, with the fixes that each stage's values got and whether they changed."""
    asked = explanation.request_as(Explanation)
    cell, row = explanation.report["cells"][position], asked.row
    applied = subject_of(explanation).corrections.filter(pk__in=asked.corrections)
    fixes = {
        (fix.step, fix.column): fix for fix in corrections_by_row(applied.select_related("created_by"), [row])[row]
    }
    before = [source["value"] for source in cell["sources"]]
    for stage in cell["stages"]:
        stage["fixes"] = [fixes[stage["step"], name] for name in stage["values"] if (stage["step"], name) in fixes]
        stage["pairs"] = [(name, value, value not in before) for name, value in stage["values"].items()]
        before = list(stage["values"].values())
    cell["placed"] = [each for each in cell.get("lookups", []) if "list" not in each]  # by a classification step
    cell["lookups"] = [each for each in cell.get("lookups", []) if "list" in each]
    versions = subject_of(explanation).request_json.get("lists", {})
    found, job = cell.get("lookups", []), subject_of(explanation)
    cell["choices"] = [choice for each in found for choice in _with_authors(job, each)]
    cell["lookups"] = [each for each in found if "chosen" not in each]
    for lookup in cell["lookups"]:
        lookup["key"] = list(lookup["key"].items())
        lookup["stored"] = ListVersion.objects.filter(pk=versions[lookup["list"]]).first()
    return dict(cell)


def _with_authors(job: Job, found: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """`kept` is empty for a choice that has been changed or removed since."""
    lists = {"master_list__versions": job.request_json["lists"][found["list"]]}
    choices = Choice.objects.filter(Sender.of(job).applying, **lists).select_related("made_by", "supplier", "project")
    for value, option in found.get("chosen", ()):
        same = (each for each in choices if each.option == option and loosely(each.value) == loosely(value))
        yield {"list": found["list"], "value": value, "option": option, "kept": next(same, None)}
