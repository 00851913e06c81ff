"""Previews of a fix: what the steps would make of the row, and whether the project or list could remember the fix."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from django.utils.translation import gettext_lazy
from pydantic import BaseModel

from imports.jobs import results
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.jobs.requests import JobRequest
from imports.jobs.waking import QUICK_QUEUE
from imports.review.plans import edit, subject_of, with_edits
from imports.review.rejected import corrections_by_row
from transformations import InputFile, Plan, Refusal
from transformations.review.remember import remember
from transformations.review.trial import read_row, try_row
from transformations.table.column import Anchor
from transformations.table.pages import shown_json
from transformations.table.reference import References


class Fix(BaseModel):
    step: int
    column: str
    supplied: str
    value: str


class FixPreview(JobRequest):
    kind = "fix_preview"
    label = gettext_lazy("Preview of a fix")
    queue = QUICK_QUEUE
    is_short_lived = True

    row: int
    fix: Fix
    is_faulty: bool  # the cell
    steps: list[dict[str, Any]] | None = None  # as they are now, if the person may have them remember

    def freeze(self, job: Job) -> None:
        subject, row, fix = subject_of(job), self.row, self.fix
        made = [other for other in corrections_by_row(subject.corrections.all(), [row])[row] if not other.is_drop]
        # The stored row holds the applied fixes, of which some may have been undone since.
        edits = [edit([row], other.step, other.column, other.supplied) for other in made if other.is_applied]
        edits += [edit([row], other.step, other.column, other.value) for other in made if not other.undone_at]
        job.plan = with_edits(subject, [*edits, edit([row], fix.step, fix.column, fix.value)], [])

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        with self.references(attempt.job) as references:
            attempt.finish(Status.DONE, self._report(attempt.job, references))

    def _report(self, job: Job, references: References) -> dict[str, Any]:
        plan = Plan.parse(job.plan)
        with results.open_table(subject_of(job), "as_read") as as_read:
            row = read_row(as_read, self.row)
        cell, trial = Anchor(self.fix.step, self.fix.column), try_row(row, plan, references)
        # A cell without a fault is changed to mend another, so all of the row's reasons are about that fix.
        reasons = trial.reasons_at(cell) if self.is_faulty else trial.reasons
        values = trial.values_from(cell)
        report: dict[str, Any] = {
            "values": shown_json(values, len(values)),
            "reasons": reasons,
            "other_reasons": [reason for reason in trial.reasons if reason not in reasons],
            "compares_rows": trial.compares_rows,
            "is_filtered": bool(trial.report.rows.filtered),
            "notices": [notice.message for notice in trial.notices_about(cell)],
        }
        if self.steps is not None:
            try:
                report["remembered"] = asdict(remember(row, plan, self.steps, self.fix.supplied, references))
            except Refusal as refusal:
                report["cannot_remember"] = refusal.message
        return report
