"""A project's catalogue: its records, and exports of it."""

from typing import Any

from django.http.response import HttpResponseBase
from django.utils.translation import gettext as _
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import OpenApiResponse, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from imports.api.errors import Conflict, invalid
from imports.api.paging import PageQuery
from imports.api.views.base import ScopedViewSet
from imports.api.views.records import RECORDS, column_filters
from imports.catalogue.exports import CatalogueExport, file_name, output_named
from imports.catalogue.models import Catalogue
from imports.jobs import workbook_downloads
from transformations import Refusal
from transformations.catalogue.exporting import SUPPLIER
from transformations.catalogue.finding import find_articles, whole_articles
from transformations.names import distinct, quote


class SupplierQuery(serializers.Serializer):
    supplier = serializers.IntegerField(
        required=False, min_value=1, max_value=10**18, help_text="Only the articles of the supplier with this id."
    )


class ArticleQuery(SupplierQuery):
    search = serializers.CharField(default="", allow_blank=True, help_text="Each word must be in some cell.")


class ExportQuery(SupplierQuery):
    output = serializers.CharField(
        default="csv", help_text="`csv`, `xlsx`, or one of the project's output formats, such as `shop.jsonl`."
    )
    since = serializers.DateTimeField(
        required=False,
        help_text="A day or a time. Only what has changed since, with `new`, `update` or `delete` in a column `mode`.",
    )


class CatalogueCalls(ScopedViewSet):
    def _catalogue(self) -> Catalogue:
        return self.find(Catalogue, self.get_object().pk)

    @extend_schema(parameters=[ArticleQuery, PageQuery], responses=OpenApiResponse(RECORDS, "Every value is text."))
    @action(detail=True)
    def records(self, request: Request, pk: str) -> Response:
        """The live articles of all the project's suppliers, each with its `supplier`'s name. Any field is a filter."""
        catalogue, query = self._catalogue(), self.checked(ArticleQuery, request.query_params)
        assortments, columns = catalogue.of_supplier(_supplier(catalogue, query)), catalogue.layout.columns
        names = [distinct(name, columns) if name == SUPPLIER else name for name in columns]
        stored_as = dict(zip(names, columns, strict=True))
        filters = {stored_as[name]: value for name, value in column_filters(request, names, ArticleQuery).items()}

        def fetch(offset: int, limit: int) -> tuple[list[Any], int]:
            found = find_articles(assortments, query["search"], filters, offset, limit)
            rows = whole_articles(found, columns)
            return [{SUPPLIER: own.name, **dict(zip(names, row, strict=True))} for own, row in rows], found.total

        return self.get_paginated_response(self.paginator.fetch_page(request, fetch))

    @extend_schema(parameters=[ExportQuery], responses={(200, "application/octet-stream"): OpenApiTypes.BINARY})
    @action(detail=True)
    def export(self, request: Request, pk: str) -> HttpResponseBase:
        """The live articles as a file, each row with its supplier. The call waits until a worker has written it."""
        catalogue, query = self._catalogue(), self.checked(ExportQuery, request.query_params)
        for name, values in request.query_params.lists():  # a misspelt one would give more than was asked for
            if name not in ExportQuery().fields or len(values) > 1 or not values[0]:
                raise invalid((name,), _("This call takes output, supplier and since, each once and with a value."))
        if (output := output_named(catalogue, query["output"])) is None:
            raise NotFound(_("This project has no output {name}.").format(name=quote(query["output"])))
        try:
            export = CatalogueExport.of(catalogue, output, _supplier(catalogue, query), query.get("since"))
            return workbook_downloads.download(request, export, catalogue.organization_id, file_name(output), "")
        except Refusal as refusal:
            raise Conflict(str(refusal)) from refusal


def _supplier(catalogue: Catalogue, query: dict[str, Any]) -> int | None:
    if "supplier" in query and not catalogue.suppliers.filter(pk=query["supplier"]).exists():
        raise NotFound(_("This project has no supplier {id}.").format(id=query["supplier"]))
    return query.get("supplier")
