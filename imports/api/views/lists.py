"""Master data lists, with their imports, records and versions."""

from typing import Any

from django.core.files import File
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework.decorators import action
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response

from imports.accounts.access import Ability
from imports.api.errors import Conflict, invalid
from imports.api.paging import PageQuery
from imports.api.parsers import RowsParser
from imports.api.serializers.configuration import ListSerializer
from imports.api.serializers.jobs import DeliverySerializer, ReceiptSerializer, RecordQuery
from imports.api.submission import KEY_PARAMETER, receive_once
from imports.api.views.configuration import ConfigurationViewSet, example
from imports.api.views.records import RECORDS, column_filters
from imports.api.views.versions import VersionCalls
from imports.masterdata.list_imports import ListImport
from imports.masterdata.lookups import users_of
from imports.masterdata.models import MasterDataList, Mode
from imports.masterdata.reading import read_records
from transformations.names import quote
from transformations.readers.json_feed.sent_rows import parse_rows

ROWS = {
    "type": "object",
    "required": ["data"],
    "properties": {"data": {"type": "array", "items": {"type": "object", "additionalProperties": {}}}},
    "additionalProperties": False,
    "example": {"data": [{"SKU": "007", "Name": "Hex bolt"}]},
}


@example(name="Articles", list_type="articles", config={"columns": {"article_id1": "SKU", "description": "Name"}})
class ListViewSet(VersionCalls, ConfigurationViewSet):
    """A master data list. Each import makes a version, and one version is live."""

    queryset = MasterDataList.objects.select_related("live").prefetch_related("steps")
    serializer_class = ListSerializer

    @extend_schema(
        request={"multipart/form-data": DeliverySerializer, "application/json": ROWS},
        responses={202: ReceiptSerializer},
        parameters=[KEY_PARAMETER],
    )
    @action(detail=True, methods=["post"], ability=Ability.WORK, parser_classes=[MultiPartParser, RowsParser])
    def imports(self, request: Request, pk: str) -> Response:
        """Delivers files, or rows as JSON, to the list."""
        master_list = self.get_object()
        body: dict[str, Any]
        if isinstance(request.data, File):
            _check_rows(request.data, master_list)
            body = {"file": [request.data]}
        else:
            body = self.checked(DeliverySerializer, request.data)
        return receive_once(
            request, ListImport(master_list=master_list.pk, answers=body.get("answers", [])), body["file"]
        )

    @extend_schema(parameters=[RecordQuery, PageQuery], responses=OpenApiResponse(RECORDS, "Every value is text."))
    @action(detail=True)
    def records(self, request: Request, pk: str) -> Response:
        """The live version. Any of the list's `columns` is also a filter: `?article_id1=007` keeps exact matches."""
        master_list = self.get_object()
        query, filters = (
            self.checked(RecordQuery, request.query_params),
            column_filters(request, master_list.columns, RecordQuery),
        )

        def fetch(offset: int, limit: int) -> tuple[list[Any], int]:
            page = read_records(master_list.live, **query, filters=filters, offset=offset, limit=limit, whole=True)
            return [dict(zip(page.columns, row, strict=True)) for row in page.rows], page.total

        return self.get_paginated_response(self.paginator.fetch_page(request, fetch))

    def perform_destroy(self, instance: MasterDataList) -> None:
        if users := users_of(instance):
            message = _("Steps look up values in this list. Change them first: {names}.")
            raise Conflict(message.format(names=", ".join(users)))
        super().perform_destroy(instance)


def _check_rows(file: File, master_list: MasterDataList) -> None:
    rows = parse_rows(file.read())
    file.seek(0)
    if master_list.mode != Mode.UPSERT:
        return
    # A delivery is a table, so a key that one row leaves out would empty that record's cell, not keep it.
    for position, row in enumerate(rows):
        if differing := sorted(row.keys() ^ rows[0].keys()):
            raise invalid(
                ("data", position),
                _(
                    "This row and the first differ in {key}. In an upsert all rows need the same keys: "
                    "send null to empty a cell, or send such rows apart."
                ).format(key=quote(differing[0])),
            )
