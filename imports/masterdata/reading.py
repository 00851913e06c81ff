"""Reads a version's files: pages of records, and exports."""

from collections.abc import Iterator, Mapping

from django.http import HttpRequest
from django.http.response import HttpResponseBase

from imports.files import downloads
from imports.jobs import workbook_downloads
from imports.jobs.workbooks import Workbook
from imports.masterdata.models import ListVersion
from transformations.table import pages
from transformations.versions.records import find_records, has_partition
from transformations.writers import downloads as written


def read_records(
    version: ListVersion | None,
    *,
    search: str = "",
    partition: str = "",
    filters: Mapping[str, str] | None = None,
    offset: int,
    limit: int,
    whole: bool = False,
) -> pages.Page:
    """`partition` gives that customer's records and those for all. A list with no version has no records."""
    if version is None:
        return pages.Page([], [], 0, [])
    with version.open("version") as records, version.open("search") as index:
        return find_records(
            records, index, search=search, partition=partition, filters=filters, offset=offset, limit=limit, whole=whole
        )


def knows_partition(version: ListVersion, partition: str) -> bool:
    with version.open("version") as records:
        return partition in version.partitions or has_partition(records, partition)


def export(request: HttpRequest, version: ListVersion, extension: str) -> HttpResponseBase:
    """As "csv" or "xlsx". Raises Refusal if a sheet cannot hold the records."""
    saved_as = f"{version.master_list.name} ({str(version).lower()}).{extension}"
    if extension == "csv":
        return downloads.csv_attachment(_csv_chunks(version), saved_as)
    workbook, master_list = Workbook(folder=version.folder, table="version"), version.master_list
    return workbook_downloads.download(
        request, workbook, master_list.organization_id, saved_as, master_list.get_absolute_url()
    )


def _csv_chunks(version: ListVersion) -> Iterator[bytes]:
    with version.open("version") as file:
        yield from written.csv_chunks(file, for_spreadsheets=True)
