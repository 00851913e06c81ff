"""Workbooks and exports are slow to write, so a job writes each on first request, and it is then kept."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, ClassVar, Literal

from django.conf import settings
from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone, translation
from django.utils.translation import gettext_lazy

from imports.accounts.models import Organization
from imports.files import storage
from imports.jobs.attempt import Attempt
from imports.jobs.intake import submit
from imports.jobs.models import UNFINISHED, Job, Status
from imports.jobs.requests import JobRequest
from imports.jobs.waking import QUICK_QUEUE
from transformations import InputFile
from transformations.catalogue.report import write_report_xlsx
from transformations.messages.message import Message
from transformations.table.parquet import StoredTable
from transformations.writers import downloads as written

Table = Literal["output", "rejected", "version", "report"]
# The writer, and the Parquet files that it takes.
WRITERS: dict[str, tuple[Callable[..., None], list[str]]] = {
    "output": (written.write_output_xlsx, ["output"]),
    "rejected": (written.write_rejected_xlsx, ["rejected", "faults"]),
    "version": (written.write_output_xlsx, ["version"]),
    "report": (write_report_xlsx, ["report"]),
}
LARGE_CELLS = 500_000
LARGE_BYTES = 20_000_000
FAILURE_STANDS = timedelta(minutes=1)  # so that all who waited hear of it, and none of them starts another try


class PreparedFile(JobRequest):
    """A download that a worker has to write first."""

    queue = QUICK_QUEUE
    is_short_lived = True
    has_page = False
    needs_files = False
    failure: ClassVar[str]  # the message that gives the `reason` when SDM itself is at fault

    @property
    def identity(self) -> str:
        """Equal for requests that give the same file."""
        raise NotImplementedError

    def stored_name(self, organization_id: int) -> str | None:
        """None until it has been written."""
        raise NotImplementedError

    def sized(self) -> "PreparedFile":
        """The same request, of a kind that queues as large files do if it is one."""
        raise NotImplementedError

    def freeze(self, job: Job) -> None:
        job.target_name = self.identity


class Workbook(PreparedFile):
    kind = "workbook"
    label = gettext_lazy("Workbook")
    failure = "workbook_not_written"

    folder: str
    table: Table
    language: str = ""  # for the tables that hold SDM's own words; see other_language()

    @property
    def identity(self) -> str:
        return ".".join(filter(None, (f"{self.folder}/{self.table}", self.language, "xlsx")))

    def stored_name(self, organization_id: int) -> str | None:
        return self.identity if default_storage.exists(self.identity) else None

    def sized(self) -> PreparedFile:
        with default_storage.open(f"{self.folder}/{self.table}.parquet") as file:
            rows = StoredTable(file)
            is_large = len(rows) * len(rows.columns) >= LARGE_CELLS or rows.size >= LARGE_BYTES
        return LargeWorkbook(**self.model_dump()) if is_large else self

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        write, tables = WRITERS[self.table]
        attempt.report_progress(Message("progress.writing_workbook"), 0.1)
        if not default_storage.exists(self.identity):
            with storage.workspace() as local:
                sources = [storage.local_path(f"{self.folder}/{table}.parquet", local / table) for table in tables]
                with translation.override(self.language or settings.LANGUAGE_CODE):
                    write(*sources, local / "workbook.xlsx", **({"translated": True} if self.language else {}))
                storage.move_in(local / "workbook.xlsx", self.identity)
        attempt.finish(Status.DONE, {})

    def clear_up(self, attempt: Attempt) -> None:
        if not default_storage.exists(f"{self.folder}/{self.table}.parquet"):  # its rows were deleted meanwhile
            default_storage.delete(self.identity)


class LargeWorkbook(Workbook):
    kind = "large_workbook"
    is_large = True


def writing_job(wanted: PreparedFile, organization_id: int, user: Any) -> Job:
    """The same job for all who ask while it lasts."""
    wanted = wanted.sized()
    stands = Q(status__in=UNFINISHED) | Q(status=Status.FAILED, finished_at__gt=timezone.now() - FAILURE_STANDS)
    same = Job.objects.filter(stands, kind=wanted.kind, target_name=wanted.identity).order_by()
    with transaction.atomic():
        organization = Organization.objects.select_for_update(no_key=True).get(pk=organization_id)
        return next(iter(same), None) or submit(wanted, [], organization, user)
