"""Reads a version's files: pages of records and of changes, and exports."""

from collections.abc import Iterator, Mapping

from imports.masterdata.models import ListVersion
from transformations import stored
from transformations.masterdata.records import find_records


def read_records(
    version: ListVersion | None,
    *,
    search: str = "",
    partition: str = "",
    filters: Mapping[str, str] | None = None,
    offset: int,
    limit: int,
) -> stored.Page:
    """`partition` gives that customer's records and those for all. A list with no version has no records."""
    if version is None:
        return stored.Page([], [], 0, [])
    with version.open("version") as records, version.open("search") as index:
        return find_records(
            records, index, search=search, partition=partition, filters=dict(filters or {}), offset=offset, limit=limit
        )


def csv_chunks(version: ListVersion) -> Iterator[bytes]:
    with version.open("version") as file:
        yield from stored.csv_chunks(file)
