"""Applies the admin's role rule and scoping rule to every call."""

from typing import Any

from django.db.models import QuerySet
from django.utils.translation import gettext as _
from rest_framework import viewsets
from rest_framework.exceptions import NotFound, PermissionDenied
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request

from imports.accounts.access import Ability, Row, may, scoped
from imports.api.errors import LengthRequired


class ScopedViewSet(viewsets.GenericViewSet):
    lookup_value_regex = "[0-9]{1,18}"
    # Every role may read. Anything else needs this, unless an action names another.
    ability = Ability.CONFIGURE

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        """All of this comes before the body is read."""
        super().initial(request, *args, **kwargs)
        if request.method in SAFE_METHODS or self.action is None:
            return
        if not may(request.user, self.ability):
            if self.detail:
                self.get_object()  # another organization's id is a 404 for every role
            role = request.user.roles[request.auth.organization_id]
            message = _("This token's user has the role {role}, which does not allow this.")
            raise PermissionDenied(message.format(role=role))
        if "Transfer-Encoding" in request.headers:
            raise LengthRequired  # Django would take such a body for an empty one

    def get_queryset(self) -> QuerySet:
        return scoped(super().get_queryset(), self.request.user)

    def get_object(self) -> Any:
        return self._first(self.get_queryset(), self.kwargs["pk"])

    def find(self, model: type[Row], pk: int | str) -> Row:
        """The row that an id in the body names."""
        return self._first(scoped(model._default_manager.all(), self.request.user), pk)

    def _first(self, rows: QuerySet[Row], pk: int | str) -> Row:
        if (row := rows.filter(pk=pk).first()) is None:
            raise NotFound(_("There is no {kind} {id}.").format(kind=rows.model._meta.verbose_name, id=pk))
        return row

    def checked(self, serializer_class: Any, data: Any) -> dict[str, Any]:
        serializer = serializer_class(data=data)
        serializer.is_valid(raise_exception=True)
        return serializer.validated_data
