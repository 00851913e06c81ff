"""Pages for every collection, whether its rows are in the database or in a version's file."""

from collections.abc import Callable
from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers
from rest_framework.exceptions import NotFound
from rest_framework.pagination import BasePagination
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.utils.urls import replace_query_param

from transformations.limits import in_bytes
from transformations.table.pages import WHOLE_BYTES, PageTooLarge

Fetch = Callable[[int, int], tuple[list[Any], int]]  # (offset, limit) -> (rows, total)


class PageQuery(serializers.Serializer):
    page = serializers.IntegerField(min_value=1, max_value=10**9, default=1)
    page_size = serializers.IntegerField(min_value=1, max_value=10_000, default=100)


class Pages(BasePagination):
    def fetch_page(self, request: Request, fetch: Fetch) -> list[Any]:
        query = PageQuery(data=request.query_params)
        query.is_valid(raise_exception=True)
        self.number, self.size = query.validated_data["page"], query.validated_data["page_size"]
        self.url = request.build_absolute_uri()
        try:
            rows, self.count = fetch((self.number - 1) * self.size, self.size)
        except PageTooLarge as error:
            message = _("This page would have more than {limit}. Ask for fewer rows, or export them in the admin.")
            raise serializers.ValidationError({"page_size": message.format(limit=in_bytes(WHOLE_BYTES))}) from error
        if not rows and self.number > 1:
            raise NotFound(_("This page is past the last one."))
        return rows

    def paginate_queryset(self, queryset: Any, request: Request, view: Any = None) -> list[Any]:
        return self.fetch_page(request, lambda offset, limit: (list(queryset[offset:][:limit]), queryset.count()))

    def get_paginated_response(self, data: Any) -> Response:
        return Response(
            {
                "count": self.count,
                "next": self._link(self.number + 1) if self.number * self.size < self.count else None,
                "previous": self._link(self.number - 1) if self.number > 1 else None,
                "results": data,
            }
        )

    def _link(self, number: int) -> str:
        return replace_query_param(self.url, "page", number)

    def get_paginated_response_schema(self, schema: dict[str, Any]) -> dict[str, Any]:
        link = {"type": "string", "nullable": True}
        properties = {"count": {"type": "integer"}, "next": link, "previous": link, "results": schema}
        return {"type": "object", "required": list(properties), "properties": properties}

    def get_schema_operation_parameters(self, view: Any) -> list[dict[str, Any]]:
        return [
            {
                "name": name,
                "in": "query",
                "schema": {"type": "integer", "minimum": 1, "maximum": field.max_value, "default": field.default},
            }
            for name, field in PageQuery().fields.items()
        ]
