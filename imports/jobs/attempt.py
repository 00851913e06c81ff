"""One worker's hold on one job: the claim, the heartbeat, and the only writes that may end the job."""

import logging
from collections.abc import Callable, Sequence
from typing import Any, Self

from django.db.models import F, QuerySet
from django.db.models.functions import Now
from django.utils import timezone

from imports.columns import storable
from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.models import Fault, Job, Kind, Status
from imports.masterdata import publishing
from imports.masterdata.models import MasterDataList
from transformations import InputFile, Plan, Result, run
from transformations.pipeline import Observer

Progress = tuple[str, float]
LABEL_CHARACTERS = 500  # one write to a pipe, so that the reports of several threads do not mix

logger = logging.getLogger(__name__)


class Withdrawn(Exception):
    """The job was cancelled, or given to another worker. This attempt must stop and leave nothing."""


def results_folder(job_id: int, attempt_id: str) -> str:
    """Each attempt writes to a folder of its own, which nobody reads until the job's row points at it."""
    return f"jobs/{job_id}/{attempt_id}"


class Attempt:
    def __init__(self, job: Job, attempt_id: str, on_progress: Callable[[Progress], None] | None = None) -> None:
        self.job = job
        self.id = attempt_id
        # A replay's result is its subject's, and outlives the replay.
        self._owner_id = job.subject_id if job.kind == Kind.REPLAY and job.subject_id else job.pk
        self.folder = results_folder(self._owner_id, attempt_id)
        self.findings: dict[str, Any] = {}  # these join the report, even if the job then fails
        self._on_progress = on_progress

    @classmethod
    def claim(cls, job_id: int, attempt_id: str) -> Self | None:
        """Of all the workers that get a message about this job, exactly one changes its row."""
        claimed = Job.objects.filter(pk=job_id, status=Status.QUEUED).update(
            status=Status.RUNNING,
            attempt_id=attempt_id,
            attempts=F("attempts") + 1,
            started_at=timezone.now(),
            heartbeat_at=Now(),  # the database's clock, which all machines share
        )
        return cls(Job.objects.get(pk=job_id), attempt_id) if claimed else None

    def report_progress(self, label: str, fraction: float) -> None:
        if self._on_progress:
            self._on_progress((label[:LABEL_CHARACTERS], fraction))

    def convert(self, files: Sequence[InputFile], observe: Observer | None = None) -> Result:
        plan = Plan.parse(self.job.plan)
        return run(files, plan, limits=configured_limits(), progress=self.report_progress, observe=observe)

    def store(self, result: Result) -> dict[str, Any]:
        """Puts the result's files in storage, and returns its report."""
        with storage.workspace() as local:
            result.save(local)
            for path in [path for path in local.rglob("*") if path.is_file()]:
                storage.move_in(path, f"{self.folder}/{path.relative_to(local).as_posix()}")
        return result.report.as_json()

    def finish(self, status: Status, report: dict[str, Any], **fields: Any) -> None:
        """Shows the stored results. Call it in a transaction with whatever else must happen exactly once."""
        fields |= {f"rows_{name}": count for name, count in report.get("rows", {}).items()}
        if not self._end(
            status=status, report=report | self.findings, results_folder=self.folder, progress=1, **fields
        ):
            raise Withdrawn
        logger.info("job %s: %s", self.job.pk, status)

    def fail(self, fault: Fault, error: str, **report: Any) -> None:
        if self._end(status=Status.FAILED, fault=fault, error=storable(error), report=report | self.findings):
            logger.info("job %s: failed, %s at fault", self.job.pk, fault)

    def beat(self, progress: Progress) -> bool:
        """Whether the attempt may go on: it holds the job, or has finished it and is doing the last chores."""
        label, fraction = progress
        finished = Job.objects.filter(pk=self.job.pk, results_folder=self.folder)
        held = self._row().update(heartbeat_at=Now(), progress=fraction, progress_label=storable(label))
        return bool(held) or finished.exists()

    def clear_up(self) -> bool:
        """Deletes what an ended attempt wrote and nothing points at. Until that succeeds, its heartbeat stays set."""
        try:
            if not Job.objects.filter(pk__in=[self.job.pk, self._owner_id], results_folder=self.folder).exists():
                storage.delete_folder(self.folder)
            if self.job.kind == Kind.LIST_IMPORT and self.job.master_list_id:
                publishing.delete_draft(MasterDataList(pk=self.job.master_list_id), self.id)  # it may be gone by now
        except OSError as error:
            logger.warning("job %s: its unused files will be deleted later: %s", self.job.pk, error)
            return False
        Job.objects.filter(pk=self.job.pk, attempt_id=self.id).exclude(status=Status.RUNNING).update(heartbeat_at=None)
        return True

    def _row(self) -> QuerySet[Job]:
        """The job's row, for as long as this attempt holds it."""
        return Job.objects.filter(pk=self.job.pk, status=Status.RUNNING, attempt_id=self.id)

    def _end(self, **changes: Any) -> bool:
        return bool(self._row().update(finished_at=timezone.now(), progress_label="", **changes))
