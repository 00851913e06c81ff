"""`transition()`, through which every job's status changes."""

from typing import Any

from django.db import transaction
from django.db.models import Q

from imports.jobs import events, failures
from imports.jobs.models import UNFINISHED, Blame, Job, Publication, Status
from transformations import Refusal
from transformations.messages.message import verbatim

NEXT: dict[str, set[str]] = {
    Status.QUEUED: {Status.RUNNING, Status.CANCELLED},
    Status.RUNNING: {Status.QUEUED, Status.REVIEW, Status.DONE, Status.FAILED, Status.CANCELLED},
    # Corrections give a finished job a new result, and an accepted delivery may have to be compared again.
    Status.REVIEW: {Status.QUEUED, Status.REVIEW, Status.DONE, Status.CANCELLED},
    Status.DONE: {Status.REVIEW, Status.DONE},
    Status.FAILED: set(),
    Status.CANCELLED: set(),
}


@transaction.atomic
def transition(job: Job, status: Status, only_if: Q | None = None, **changes: Any) -> bool:
    """Changes the job's row and records the event, unless someone else was first. `job` itself is not refreshed."""
    row = Job.objects.filter(pk=job.pk).order_by("pk")
    found = row.filter(only_if or Q()).select_for_update().values_list("status", "publication").first()
    if found is None or status not in NEXT[found[0]]:
        return False
    previous, publication = found
    if publication == Publication.PUBLISHED and previous in UNFINISHED and status in (Status.FAILED, Status.CANCELLED):
        # Its result is live, and it only came back to publish more. That is still waiting.
        status, changes = Status.REVIEW, {name: changes[name] for name in ("error", "finished_at") if name in changes}
    if "report" in changes:
        changes["has_questions"] = bool(changes["report"].get("questions"))
        causes = changes["report"].get("causes", ())
        changes["has_unknown_values"] = any(cause.get("code") == "unknown_value" for cause in causes)
    row.update(status=status, due_at=None, progress_label="", **changes)
    events.record(job, previous, status, changes.get("publication", ""))
    if status == Status.QUEUED:
        job.wake()
    elif status in (Status.DONE, Status.REVIEW, Status.FAILED):
        failures.settle_earlier(job, status, changes.get("publication", ""))
    return True


def failure(blame: Blame, error: str) -> dict[str, Any]:
    """The changes that say why a job failed."""
    cause = Refusal(verbatim(error)).cause
    return {"fault": blame, "error": error, "error_code": "" if cause.key == "verbatim" else cause.code}


def showing(report: dict[str, Any], folder: str) -> dict[str, Any]:
    """The changes that show a stored result."""
    counts = {f"rows_{name}": count for name, count in report.get("rows", {}).items()}
    return {"report": report, "results_folder": folder, **counts}
