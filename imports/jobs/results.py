"""Reads what a job left in storage: pages of rows, and downloads."""

from collections.abc import Iterator
from pathlib import PurePath
from typing import IO

from django.core.files.storage import default_storage
from django.http import FileResponse, Http404, StreamingHttpResponse
from django.utils.http import content_disposition_header

from imports.files import storage
from imports.files.models import Upload
from imports.jobs.models import Job
from transformations import stored

TABLES = ("output", "rejected")


def open_table(job: Job, table: str) -> IO[bytes]:
    return default_storage.open(f"{job.results_folder}/{table}.parquet")


def read_page(job: Job, table: str, offset: int, limit: int) -> stored.Page:
    with open_table(job, table) as file:
        return stored.read_page(file, offset, limit)


def custom_outputs(job: Job) -> list[str]:
    return [f"{output['name']}.{output['file_type']}" for output in job.plan.get("outputs", [])]


def download(job: Job, name: str) -> StreamingHttpResponse:
    """`output` or `rejected` as .csv or .xlsx, or a custom output. Raises Refusal if a sheet cannot hold the table."""
    if not job.results_folder:
        raise Http404("This job has no output.")
    if name in custom_outputs(job):
        return _attachment(f"{job.results_folder}/outputs/{name}", name)
    table, _, extension = name.partition(".")
    if table not in TABLES or extension not in ("csv", "xlsx"):
        raise Http404("This job has no such download.")
    saved_as = f"{PurePath(job.name).stem}-{name}"
    if extension == "xlsx":
        return _attachment(_workbook(job, table), saved_as)
    response = StreamingHttpResponse(_csv_chunks(job, table), content_type="text/csv; charset=utf-8")
    return _named(response, saved_as)


def download_upload(upload: Upload) -> StreamingHttpResponse:
    return _attachment(upload.file.name, upload.name)


def _csv_chunks(job: Job, table: str) -> Iterator[bytes]:
    with open_table(job, table) as file:
        yield from stored.csv_chunks(file)


def _workbook(job: Job, table: str) -> str:
    """Workbooks are slow to write and often unwanted, so each is made on first request and then kept."""
    name = f"{job.results_folder}/{table}.xlsx"
    if not default_storage.exists(name):
        with storage.workspace() as folder, open_table(job, table) as rows:
            target = folder / "workbook.xlsx"
            if table == "output":
                stored.write_output_xlsx(rows, target)
            else:
                with open_table(job, "faults") as faults:
                    stored.write_rejected_xlsx(rows, faults, target)
            storage.move_in(target, name)
    return name


def _attachment(stored_name: str, saved_as: str) -> StreamingHttpResponse:
    # One type for all, so that a browser never renders a supplier's file as a page of ours.
    return _named(FileResponse(default_storage.open(stored_name), content_type="application/octet-stream"), saved_as)


def _named(response: StreamingHttpResponse, saved_as: str) -> StreamingHttpResponse:
    printable = "".join(character if character.isprintable() else "_" for character in saved_as)
    response["Content-Disposition"] = content_disposition_header(True, printable) or "attachment"
    return response
