"""Reads what a job left in storage: pages of rows, and downloads."""

from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import IO

from django.core.files.storage import default_storage
from django.http import Http404, StreamingHttpResponse

from imports.files import downloads
from imports.files.models import Upload
from imports.jobs.models import Job
from transformations.table import pages
from transformations.writers import downloads as written

TABLES = ("output", "rejected")
WORKBOOKS: dict[str, tuple[Callable[..., None], list[str]]] = {
    "output": (written.write_output_xlsx, ["output"]),
    "rejected": (written.write_rejected_xlsx, ["rejected", "faults"]),
}


def open_table(job: Job, table: str) -> IO[bytes]:
    return default_storage.open(f"{job.results_folder}/{table}.parquet")


def read_page(job: Job, table: str, offset: int, limit: int) -> pages.Page:
    with open_table(job, table) as file:
        return pages.read_page(file, offset, limit)


def has_output(job: Job) -> bool:
    """A wizard's job has a folder too, but counts no rows and leaves no table."""
    return bool(job.results_folder) and job.rows_output is not None


def custom_outputs(job: Job) -> list[str]:
    return [f"{output['name']}.{output['file_type']}" for output in job.plan.get("outputs", [])]


def download(job: Job, name: str, *, for_spreadsheets: bool = False) -> StreamingHttpResponse:
    """`output` or `rejected` as .csv or .xlsx, or a custom output. Raises Refusal if a sheet cannot hold the table."""
    if not has_output(job):
        raise Http404("This job has no output.")
    if name in custom_outputs(job):
        return downloads.attachment(f"{job.results_folder}/outputs/{name}", name)
    table, _, extension = name.partition(".")
    if table not in TABLES or extension not in ("csv", "xlsx"):
        raise Http404("This job has no such download.")
    saved_as = f"{PurePath(job.name).stem}-{name}"
    if extension == "xlsx":
        write, sources = WORKBOOKS[table]
        tables = [f"{job.results_folder}/{source}.parquet" for source in sources]
        return downloads.workbook_attachment(f"{job.results_folder}/{name}", write, tables, saved_as)
    return downloads.csv_attachment(_csv_chunks(job, table, for_spreadsheets), saved_as)


def download_upload(upload: Upload) -> StreamingHttpResponse:
    return downloads.attachment(upload.file.name, upload.name)


def _csv_chunks(job: Job, table: str, for_spreadsheets: bool) -> Iterator[bytes]:
    with open_table(job, table) as file:
        yield from written.csv_chunks(file, for_spreadsheets=for_spreadsheets)
