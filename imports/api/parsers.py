"""Reads JSON bodies strictly and within their size limits, and always answers in JSON."""

from typing import IO, Any

from django.conf import settings
from django.core.files.base import ContentFile
from django.utils.translation import gettext as _
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.parsers import BaseParser

from imports.api.errors import TooLarge
from transformations.limits import in_bytes
from transformations.options.parsing import parse_json
from transformations.readers.json_feed.sent_start import SENT_NAME


def _read(stream: IO[bytes], context: Any, limit: int, advice: str = "") -> bytes:
    if int(context["request"].META["CONTENT_LENGTH"]) > limit:
        refusal = _("This JSON body is too large. The limit is {limit}.").format(limit=in_bytes(limit))
        raise TooLarge(f"{refusal} {advice}".strip())
    return stream.read()


class ConfigurationParser(BaseParser):
    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> Any:
        return parse_json(_read(stream, parser_context, settings.DATA_UPLOAD_MAX_MEMORY_SIZE))


class RowsParser(BaseParser):
    """Hands the body on unchanged, as the job's file."""

    media_type = "application/json"

    def parse(self, stream: IO[bytes], media_type: str | None = None, parser_context: Any = None) -> ContentFile:
        content = _read(stream, parser_context, settings.SDM_MAX_JSON_BYTES, _("Send the rows as a CSV file."))
        return ContentFile(content, SENT_NAME)


class AlwaysJson(DefaultContentNegotiation):
    """A client that fetches a download may well send `Accept: text/csv`."""

    def select_renderer(self, request: Any, renderers: Any, format_suffix: str | None = None) -> tuple[Any, str]:
        return renderers[0], renderers[0].media_type
