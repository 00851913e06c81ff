"""Answers a request with a file."""

from collections.abc import Iterator

from django.core.files.storage import default_storage
from django.http import FileResponse, StreamingHttpResponse
from django.utils.http import content_disposition_header


def attachment(stored_name: str, saved_as: str) -> StreamingHttpResponse:
    # One type for all, so that a browser never renders a supplier's file as a page of ours.
    return _named(FileResponse(default_storage.open(stored_name), content_type="application/octet-stream"), saved_as)


def csv_attachment(chunks: Iterator[bytes], saved_as: str) -> StreamingHttpResponse:
    return _named(StreamingHttpResponse(chunks, content_type="text/csv; charset=utf-8"), saved_as)


def _named(response: StreamingHttpResponse, saved_as: str) -> StreamingHttpResponse:
    printable = "".join(character if character.isprintable() else "_" for character in saved_as)
    response["Content-Disposition"] = content_disposition_header(True, printable) or "attachment"
    return response
