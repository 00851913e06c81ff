"""Workbooks are slow to write and often unwanted, so a job writes each on first request, and it is then kept."""

from collections.abc import Callable, Sequence
from datetime import timedelta
from typing import Any, Literal

from django.core.files.storage import default_storage
from django.db import transaction
from django.db.models import Q
from django.utils import timezone
from django.utils.translation import gettext_lazy

from imports.accounts.models import Organization
from imports.files import storage
from imports.jobs.attempt import Attempt
from imports.jobs.intake import submit
from imports.jobs.models import UNFINISHED, Job, Status
from imports.jobs.requests import JobRequest
from imports.jobs.waking import QUICK_QUEUE
from transformations import InputFile
from transformations.messages.message import Message
from transformations.table.parquet import StoredTable
from transformations.writers import downloads as written

Table = Literal["output", "rejected", "version"]
# The writer, and the Parquet files that it takes.
WRITERS: dict[str, tuple[Callable[..., None], list[str]]] = {
    "output": (written.write_output_xlsx, ["output"]),
    "rejected": (written.write_rejected_xlsx, ["rejected", "faults"]),
    "version": (written.write_output_xlsx, ["version"]),
}
LARGE_CELLS = 500_000
LARGE_BYTES = 20_000_000
FAILURE_STANDS = timedelta(minutes=1)  # so that all who waited hear of it, and none of them starts another try


class Workbook(JobRequest):
    kind = "workbook"
    label = gettext_lazy("Workbook")
    queue = QUICK_QUEUE
    is_short_lived = True
    has_page = False
    needs_files = False

    folder: str
    table: Table

    @property
    def stored_name(self) -> str:
        return f"{self.folder}/{self.table}.xlsx"

    def freeze(self, job: Job) -> None:
        job.target_name = self.stored_name

    def work(self, attempt: Attempt, files: Sequence[InputFile]) -> None:
        write, tables = WRITERS[self.table]
        attempt.report_progress(Message("progress.writing_workbook"), 0.1)
        if not default_storage.exists(self.stored_name):
            with storage.workspace() as local:
                sources = [storage.local_path(f"{self.folder}/{table}.parquet", local / table) for table in tables]
                write(*sources, local / "workbook.xlsx")
                storage.move_in(local / "workbook.xlsx", self.stored_name)
        attempt.finish(Status.DONE, {})

    def clear_up(self, attempt: Attempt) -> None:
        if not default_storage.exists(f"{self.folder}/{self.table}.parquet"):  # its rows were deleted meanwhile
            default_storage.delete(self.stored_name)


class LargeWorkbook(Workbook):
    kind = "large_workbook"
    is_large = True


def writing_job(workbook: Workbook, organization_id: int, user: Any) -> Job:
    """The same job for all who ask while it lasts."""
    with default_storage.open(f"{workbook.folder}/{workbook.table}.parquet") as file:
        rows = StoredTable(file)
        if len(rows) * len(rows.columns) >= LARGE_CELLS or rows.size >= LARGE_BYTES:
            workbook = LargeWorkbook(**workbook.model_dump())
    stands = Q(status__in=UNFINISHED) | Q(status=Status.FAILED, finished_at__gt=timezone.now() - FAILURE_STANDS)
    same = Job.objects.filter(stands, kind=workbook.kind, target_name=workbook.stored_name).order_by()
    with transaction.atomic():
        organization = Organization.objects.select_for_update(no_key=True).get(pk=organization_id)
        return next(iter(same), None) or submit(workbook, [], organization, user)
