"""Reads what a job left in storage: pages of rows, and downloads."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import IO

from django.core.files.storage import default_storage
from django.http import Http404, HttpRequest, StreamingHttpResponse
from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _

from imports.accounts.language import other_language
from imports.files import downloads
from imports.files.models import Upload, output_file_name
from imports.jobs import workbook_downloads
from imports.jobs.models import Job
from imports.jobs.workbooks import Workbook
from transformations.result import PICTURES
from transformations.table import pages
from transformations.table.reasons import REASON, Reasons
from transformations.writers import downloads as written

TABLES = ("output", "rejected")


def open_table(job: Job, table: str) -> IO[bytes]:
    return default_storage.open(f"{job.results_folder}/{table}.parquet")


def read_page(job: Job, table: str, offset: int, limit: int) -> pages.Page:
    with open_table(job, table) as file:
        page = pages.read_page(file, offset, limit)
    if page.ids and (reasons := _translated_reasons(job, table, page.ids)):
        for row, reason in zip(page.rows, reasons.of(page.ids).to_pylist(), strict=True):
            row[page.columns.index(REASON)] = reason
    return page


def _translated_reasons(job: Job, table: str, ids: list[int] | None = None) -> Reasons | None:
    if table != "rejected" or not other_language():
        return None
    with open_table(job, "faults") as faults:
        return Reasons.read(faults, ids)


def has_output(job: Job) -> bool:
    """A wizard's job has a folder too, but counts no rows and leaves no table."""
    return bool(job.results_folder) and job.rows_output is not None


def custom_outputs(job: Job) -> list[str]:
    return [output_file_name(output) for output in job.plan.get("outputs", [])]


def download(request: HttpRequest, job: Job, name: str, *, for_spreadsheets: bool = False) -> HttpResponseBase:
    """`output` or `rejected` as .csv or .xlsx, or a custom output. Raises Refusal if a sheet cannot hold the table."""
    if not has_output(job):
        raise Http404(_("This job has no output."))
    if name in custom_outputs(job):
        return downloads.attachment(f"{job.results_folder}/outputs/{name}", name)
    if name == PICTURES and job.report.get("picture_count"):
        return downloads.attachment(f"{job.results_folder}/{name}", f"{PurePath(job.name).stem}-{name}")
    table, extension = name.partition(".")[::2]
    if table not in TABLES or extension not in ("csv", "xlsx"):
        raise Http404(_("This job has no such download."))
    saved_as = f"{PurePath(job.name).stem}-{name}"
    if extension == "xlsx":
        language = other_language() if table == "rejected" else ""
        workbook = Workbook.model_validate({"folder": job.results_folder, "table": table, "language": language})
        return workbook_downloads.download(request, workbook, job.organization_id, saved_as, job.get_absolute_url())
    reasons = _translated_reasons(job, table)  # now, while the request's language is active
    return downloads.csv_attachment(_csv_chunks(job, table, for_spreadsheets, reasons), saved_as)


def download_upload(upload: Upload) -> StreamingHttpResponse:
    return downloads.attachment(upload.file.name, upload.name)


def _csv_chunks(job: Job, table: str, for_spreadsheets: bool, reasons: Reasons | None) -> Iterator[bytes]:
    with open_table(job, table) as file:
        yield from written.csv_chunks(file, for_spreadsheets=for_spreadsheets, reasons=reasons)
