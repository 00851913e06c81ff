"""The calls that lists and suppliers share: their versions, and going back to one."""

from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from imports.api.serializers.versions import VersionSerializer
from imports.api.views.base import ScopedViewSet
from imports.masterdata import publishing


class VersionCalls(ScopedViewSet):
    make_live: Any = staticmethod(publishing.restore)

    @extend_schema(responses=VersionSerializer(many=True))
    @action(detail=True)
    def versions(self, request: Request, pk: str) -> Response:
        """The published versions, newest first."""
        published = self.get_object().versions.exclude(number=None)
        return self.get_paginated_response(VersionSerializer(self.paginate_queryset(published), many=True).data)

    @extend_schema(
        request=None, responses=VersionSerializer, parameters=[OpenApiParameter("number", int, OpenApiParameter.PATH)]
    )
    @action(detail=True, methods=["post"], url_path="versions/(?P<number>[0-9]{1,9})/restore")
    def restore(self, request: Request, pk: str, number: str) -> Response:
        """Makes this version the live one."""
        owner = self.get_object()
        if (version := owner.versions.filter(number=number).first()) is None:
            message = _("This {kind} has no version {number}.")
            raise NotFound(message.format(kind=owner._meta.verbose_name, number=number))
        self.make_live(version, request.user)
        version.owner.refresh_from_db()
        return Response(VersionSerializer(version).data)
