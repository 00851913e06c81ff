"""Dry runs of a list's configuration: what the file holds, what would come of it, and nothing imported."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from django.core.exceptions import ValidationError
from django.core.files.storage import default_storage

from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.attempt import Attempt
from imports.jobs.models import Job, Status
from imports.masterdata import publishing
from transformations import InputFile, Plan, Refusal, Result
from transformations.masterdata.probe import probe

COUNTS = ("records", "previous_records", "added", "changed", "removed", "unchanged")


def freeze(job: Job) -> None:
    """The plan comes with the request, since it is not saved anywhere."""
    if not job.plan:
        raise ValidationError("A dry run cannot be repeated. Start a new one.")


def inspect(files: Sequence[InputFile], plan: Plan) -> dict[str, Any]:
    probes = []
    for file in files:
        with suppress(Refusal):  # the run that follows gives the reason
            if plan.list_import:
                probes.append({"file": file.label, **probe(file, plan.list_import.config, configured_limits())})
    return {"probes": probes}


def show_changes(attempt: Attempt, result: Result) -> None:
    job, report = attempt.job, attempt.store(result)
    if job.master_list:
        attempt.report_progress("Comparing with the live list", 0.9)
        with default_storage.open(f"{attempt.folder}/output.parquet") as delivery, storage.workspace() as local:
            version = publishing.compare(job.master_list, delivery, job.list_rules, report["rows"]["rejected"], local)
            storage.move_in(local / "changes.parquet", f"{attempt.folder}/changes.parquet")
        report["changes"] = {name: getattr(version, name) for name in (*COUNTS, "held_because")}
    attempt.finish(Status.DONE, report)
