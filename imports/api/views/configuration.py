"""List, create, read, update and delete, for formats and projects."""

from typing import Any

from django.db import IntegrityError, transaction
from django.db.models import ProtectedError
from django.utils.translation import gettext as _
from drf_spectacular.utils import OpenApiExample, extend_schema, extend_schema_view
from rest_framework import viewsets

from imports.api.errors import Conflict
from imports.api.serializers.configuration import InputFormatSerializer, OutputFormatSerializer, ProjectSerializer
from imports.api.views.base import ScopedViewSet
from imports.api.views.catalogue import CatalogueCalls
from imports.files.models import InputFormat, OutputFormat
from imports.projects.models import Project


def example(**body: Any) -> Any:
    shown = extend_schema(examples=[OpenApiExample("Example", body, request_only=True)])
    return extend_schema_view(create=shown, update=shown, partial_update=shown)


class ConfigurationViewSet(ScopedViewSet, viewsets.ModelViewSet):
    def perform_create(self, serializer: Any) -> None:
        try:
            with transaction.atomic():
                if row := serializer.instance:
                    # Two requests that replace one project's steps at once would leave both sets.
                    row.refresh_from_db(from_queryset=type(row).objects.select_for_update(of=["self"]))
                serializer.save()
        except (IntegrityError, self.queryset.model.DoesNotExist) as error:
            raise Conflict(_("Another request changed the same thing at the same time. Try again.")) from error

    perform_update = perform_create


@example(name="Acme prices", file_type="csv", params={"separator": ";", "columns": [{"name": "SKU"}, None]})
class InputFormatViewSet(ConfigurationViewSet):
    """An input format says how to read one supplier's files."""

    queryset = InputFormat.objects.all()
    serializer_class = InputFormatSerializer


@example(name="shop", file_type="jsonl", params={})
class OutputFormatViewSet(ConfigurationViewSet):
    """An output format is a further download, for the projects that name it."""

    queryset = OutputFormat.objects.all()
    serializer_class = OutputFormatSerializer

    def perform_destroy(self, instance: OutputFormat) -> None:
        try:
            super().perform_destroy(instance)
        except ProtectedError as error:
            raise Conflict(_("A destination sends this output format. Give it another one first.")) from error


@example(name="Prices", steps=[{"type": "normalization", "fields": [{"name": "price", "type": "number"}]}])
class ProjectViewSet(CatalogueCalls, ConfigurationViewSet):
    """A project is ordered steps, which clean and check the rows of each upload."""

    queryset = Project.objects.prefetch_related("steps", "output_formats")
    serializer_class = ProjectSerializer

    def perform_destroy(self, instance: Project) -> None:
        try:
            super().perform_destroy(instance)
        except ProtectedError as error:
            raise Conflict(_("This project has suppliers. Delete them first.")) from error
