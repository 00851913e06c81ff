"""A supplier's links."""

from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiParameter, extend_schema
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from imports.api.serializers.strict import Strict
from imports.api.views.base import ScopedViewSet
from imports.deliveries.links import tokens
from imports.deliveries.links.models import Link


class LinkSerializer(serializers.ModelSerializer):
    class Meta:
        model = Link
        fields = ["id", "ending", "created_at", "expires_at", "revoked_at", "last_used_at"]


class NewLinkSerializer(LinkSerializer):
    url = serializers.URLField(help_text="It is given only this once.")

    class Meta(LinkSerializer.Meta):
        fields = [*LinkSerializer.Meta.fields, "url"]


class LinkOrderSerializer(Strict):
    expires_in_days = serializers.IntegerField(min_value=1, max_value=tokens.MOST_DAYS, default=tokens.DAYS)


class LinkCalls(ScopedViewSet):
    @extend_schema(responses=LinkSerializer(many=True))
    @action(detail=True)
    def links(self, request: Request, pk: str) -> Response:
        """Its links, newest first, without their addresses."""
        links = self.paginate_queryset(self.get_object().links.all())
        return self.get_paginated_response(LinkSerializer(links, many=True).data)

    @extend_schema(request=LinkOrderSerializer, responses={201: NewLinkSerializer})
    @links.mapping.post
    def add_link(self, request: Request, pk: str) -> Response:
        """Makes an address at which the supplier can deliver and correct rows, with no account."""
        supplier = self.get_object()
        days = self.checked(LinkOrderSerializer, request.data)["expires_in_days"]
        link, path = tokens.issue(supplier, days=days, user=request.user)
        answer = {**LinkSerializer(link).data, "url": tokens.address(request, path)}
        return Response(answer, 201, headers={"Cache-Control": "no-store"})

    @extend_schema(responses={204: None}, parameters=[OpenApiParameter("link_id", int, OpenApiParameter.PATH)])
    @action(detail=True, methods=["delete"], url_path="links/(?P<link_id>[0-9]{1,18})")
    def revoke_link(self, request: Request, pk: str, link_id: str) -> Response:
        """The link stops working at once."""
        if (link := self.get_object().links.filter(pk=link_id).first()) is None:
            raise NotFound(_("This supplier has no link {id}.").format(id=link_id))
        tokens.revoke(link)
        return Response(status=204)
