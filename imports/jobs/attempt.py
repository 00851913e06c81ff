"""One worker's hold on one job: the claim, the heartbeat, and the only writes that may end the job."""

import logging
from collections.abc import Callable, Sequence
from typing import Any, Self

from django.db.models import F, Q
from django.db.models.functions import Now
from django.utils import timezone

from imports.files import storage
from imports.files.limits import configured_limits
from imports.jobs.models import Blame, Job, Status
from imports.jobs.transitions import failure, showing, transition
from imports.pictures.keeping import keep_pictures
from transformations import InputFile, Plan, Result, run
from transformations.pipeline import Observer
from transformations.review.trace import Trace

Progress = tuple[str, float]
LABEL_CHARACTERS = 500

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
        self._owner_id = job.subject_id if job.subject_id and job.request.replaces_subjects_result else job.pk
        self.folder = results_folder(self._owner_id, attempt_id)
        self.findings: dict[str, Any] = {}  # these join the report, even if the job then fails
        self.trace = Trace()
        self._on_progress = on_progress

    @classmethod
    def claim(cls, job_id: int, attempt_id: str) -> Self | None:
        """Of all the workers that get a message about this job, exactly one changes its row."""
        job = Job.objects.filter(pk=job_id, status=Status.QUEUED).first()
        # The heartbeat goes by the database's clock, which all machines share.
        start = {"attempts": F("attempts") + 1, "started_at": timezone.now(), "heartbeat_at": Now()}
        if job is None or not transition(job, Status.RUNNING, None, attempt_id=attempt_id, **start):
            return None
        job.refresh_from_db()
        return cls(job, attempt_id)

    def report_progress(self, label: str, fraction: float) -> None:
        if self._on_progress:
            self._on_progress((label if len(label) <= LABEL_CHARACTERS else label[:LABEL_CHARACTERS], fraction))

    def convert(self, files: Sequence[InputFile], observe: Observer | None = None, plan: Plan | None = None) -> Result:
        """With the job's own plan, unless another is given."""
        plan = plan or Plan.parse(self.job.plan)
        with self.job.request.references(self.job) as references:
            limits, progress, observe = configured_limits(), self.report_progress, observe or self.trace.observe
            return run(files, plan, references=references, limits=limits, progress=progress, observe=observe)

    def store(self, result: Result) -> dict[str, Any]:
        """Puts the result's files in storage, and returns its report."""
        with storage.workspace() as local:
            result.save(local, lambda: self.trace.write(result.table, local / "trace.parquet"))
            storage.move_folder_in(local, self.folder)
        # A supplier may get its pictures step later, and is then recomputed without its file.
        if result.pictures.are_matched or (self.job.supplier_id and result.pictures.archives):
            keep_pictures(self.job.subject if self._owner_id != self.job.pk else self.job, result.pictures)
        return result.report.as_json()

    def show_meanwhile(self, report: dict[str, Any]) -> None:
        """The job's report until it ends."""
        Job.objects.filter(self._holds_job()).update(report=report)

    def finish(self, status: Status, report: dict[str, Any], **fields: Any) -> None:
        """Shows the stored results. Call it in a transaction with whatever else must happen exactly once."""
        if not self._end(status, progress=1, **(showing(report | self.findings, self.folder) | fields)):
            raise Withdrawn
        logger.info("job %s: %s", self.job.pk, status)

    def fail(self, blame: Blame, error: str, **report: Any) -> None:
        if self._end(Status.FAILED, report=report | self.findings, **failure(blame, error)):
            logger.info("job %s: failed, %s at fault", self.job.pk, blame)

    def beat(self, progress: Progress) -> bool:
        """Whether the attempt may go on: it holds the job, or has finished it and is doing the last chores."""
        label, fraction = progress
        finished = Job.objects.filter(pk=self.job.pk, results_folder=self.folder)
        held = Job.objects.filter(self._holds_job()).update(heartbeat_at=Now(), progress=fraction, progress_label=label)
        return bool(held) or finished.exists()

    def clear_up(self) -> bool:
        """Deletes what an ended attempt wrote and nothing points at. Until that succeeds, its heartbeat stays set."""
        try:
            if not Job.objects.filter(pk__in=[self.job.pk, self._owner_id], results_folder=self.folder).exists():
                storage.delete_folder(self.folder)
            self.job.request.clear_up(self)
        except OSError as error:
            logger.warning("job %s: its unused files will be deleted later: %s", self.job.pk, error)
            return False
        Job.objects.filter(pk=self.job.pk, attempt_id=self.id).exclude(status=Status.RUNNING).update(heartbeat_at=None)
        return True

    def _holds_job(self) -> Q:
        return Q(pk=self.job.pk, status=Status.RUNNING, attempt_id=self.id)

    def _end(self, status: Status, **changes: Any) -> bool:
        return transition(self.job, status, self._holds_job(), finished_at=timezone.now(), **changes)
