"""Previews of a fix: what the steps would make of the row, and whether the project could remember the fix."""

from collections.abc import Sequence
from dataclasses import asdict
from typing import Any

from imports.jobs import results
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.review.plans import edit, subject_of, with_edits
from imports.review.rejected import corrections_by_row
from transformations import InputFile, Plan, Refusal
from transformations.review.remember import remember
from transformations.review.trial import read_row, try_row
from transformations.table.column import Anchor


def freeze(preview: Job) -> None:
    """The draft holds the `row`, the `fix`, whether its cell `is_faulty`, and whether the person `may_remember`."""
    job, row, fix = subject_of(preview), preview.draft["row"], preview.draft["fix"]
    made = [other for other in corrections_by_row(job.corrections.all(), [row])[row] if not other.is_drop]
    # The stored row holds the applied fixes, of which some may have been undone since.
    edits = [edit([row], other.step, other.column, other.supplied) for other in made if other.is_applied]
    edits += [edit([row], other.step, other.column, other.value) for other in made if not other.undone_at]
    preview.plan = with_edits(job, [*edits, edit([row], fix["step"], fix["column"], fix["value"])], [])
    if job.project and preview.draft["may_remember"]:
        preview.draft["steps"] = [step.as_json() for step in job.project.steps.all()]


def work(attempt: Attempt, files: Sequence[InputFile]) -> None:
    draft, plan = attempt.job.draft, Plan.parse(attempt.job.plan)
    with results.open_table(subject_of(attempt.job), "as_read") as as_read:
        row = read_row(as_read, draft["row"])
    cell, trial = Anchor(draft["fix"]["step"], draft["fix"]["column"]), try_row(row, plan)
    unfixed = try_row(row, _unfixed(attempt.job))
    # A cell without a fault is changed to mend another, so all of the row's reasons are about that fix.
    reasons = trial.reasons_at(cell) if draft["is_faulty"] else trial.reasons
    report: dict[str, Any] = {
        "values": trial.values_from(cell),
        "reasons": reasons,
        "other_reasons": [reason for reason in trial.reasons if reason not in reasons],
        "compares_rows": not (unfixed.reasons_at(cell) if draft["is_faulty"] else unfixed.reasons),
        "is_filtered": bool(trial.report.rows.filtered),
        "notices": [notice.message for notice in trial.notices_about(cell)],
    }
    if "steps" in draft:
        try:
            report["remembered"] = asdict(remember(row, plan, draft["steps"], draft["fix"]["supplied"]))
        except Refusal as refusal:
            report["cannot_remember"] = str(refusal)
    attempt.finish(Status.DONE, report)


def _unfixed(preview: Job) -> Plan:
    """If the row passes alone even with the supplier's value, it was rejected for repeating another."""
    corrections = preview.plan["corrections"]
    as_supplied = corrections["edits"][-1] | {"value": preview.draft["fix"]["supplied"]}
    return Plan.parse(preview.plan | {"corrections": corrections | {"edits": [*corrections["edits"], as_supplied]}})
