"""Formats, projects and lists as JSON. Each is checked by its model's `full_clean()`, as in the admin."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from imports.api.errors import invalid
from imports.api.serializers.strict import Id, Options, Strict
from imports.configuration.steps import parse_steps, replace_steps
from imports.files.models import InputFormat, OutputFormat
from imports.masterdata.models import MasterDataList
from imports.projects.models import Project
from transformations.options.articles import Guard
from transformations.options.steps import STEP_TYPES

MAX_STEPS = 1000  # as many as the admin's form takes


class Owned(Strict, serializers.ModelSerializer):
    def create(self, validated_data: dict[str, Any]) -> Any:
        return self.update(self.Meta.model(organization=self.context["request"].auth.organization), validated_data)

    def update(self, instance: models.Model, validated_data: dict[str, Any]) -> Any:
        for name, value in validated_data.items():
            setattr(instance, name, value)
        instance.full_clean(validate_constraints=False)
        try:
            instance.validate_constraints()
        except ValidationError as error:
            # The only constraint is a unique name.
            message = _("Another {kind} has this name already.").format(kind=instance._meta.verbose_name)
            raise invalid(("name",), message) from error
        instance.save()
        return instance


class InputFormatSerializer(Owned):
    params = Options(required=False, help_text="How the file is read. The keys depend on `file_type`.")
    position = serializers.IntegerField(
        min_value=0, max_value=10**9, required=False, help_text="Formats are tried from the lowest up. Default: last."
    )

    class Meta:
        model = InputFormat
        fields = ["id", "name", "file_type", "params", "position"]


class OutputFormatSerializer(Owned):
    name = serializers.CharField(max_length=50, help_text="Also the download's name, before its extension.")
    params = Options(required=False, help_text="How the file is written. The keys depend on `file_type`.")

    class Meta:
        model = OutputFormat
        fields = ["id", "name", "file_type", "params"]


STEP_SCHEMA = {
    "type": "object",
    "required": ["type"],
    "properties": {"type": {"type": "string", "enum": list(STEP_TYPES)}},
    "additionalProperties": {},
}


@extend_schema_field({"type": "array", "items": STEP_SCHEMA, "maxItems": MAX_STEPS})
class Steps(serializers.ListField):
    child = Options()

    def to_representation(self, data: Any) -> list[dict[str, Any]]:
        return [step.as_json() for step in data.all()]

    def run_validation(self, data: Any = serializers.empty) -> list[dict[str, Any]]:
        return parse_steps(super().run_validation(data))


class Ids(serializers.ListField):
    child = Id()

    def __init__(self, model: type[models.Model], **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.model = model

    def to_representation(self, data: Any) -> list[int]:
        return [row.pk for row in (data.all() if isinstance(data, models.Manager) else data)]

    def to_internal_value(self, data: Any) -> list[Any]:
        return [self.context["view"].find(self.model, pk) for pk in dict.fromkeys(super().to_internal_value(data))]


@extend_schema_field({"type": "array", "items": Guard.model_json_schema()})
class Guards(serializers.ListField):
    child = Options()


class WithSteps(Owned):
    steps = Steps(required=False, max_length=MAX_STEPS, help_text="Run in order. Sending them replaces them all.")

    def update(self, instance: Any, validated_data: dict[str, Any]) -> Any:
        steps = validated_data.pop("steps", None)
        owner = super().update(instance, validated_data)
        if steps is not None:
            replace_steps(owner, steps)
        return owner


class ProjectSerializer(WithSteps):
    output_formats = Ids(OutputFormat, required=False, help_text="Downloads besides CSV and Excel.")
    key = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The fields that identify a supplier's article."
    )
    guards = Guards(required=False, help_text="The changes of a supplier's articles that wait for a person.")

    class Meta:
        model = Project
        fields = ["id", "name", "steps", "output_formats", "key", "guards"]

    def update(self, instance: Any, validated_data: dict[str, Any]) -> Project:
        output_formats = validated_data.pop("output_formats", None)
        project = super().update(instance, validated_data)
        if output_formats is not None:
            project.output_formats.set(output_formats)
        return project


class ListSerializer(WithSteps):
    config = Options(required=False, help_text="The Transformer Configuration: how deliveries become records.")
    key = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The columns that identify a record."
    )
    columns = serializers.ListField(child=serializers.CharField(), read_only=True)
    live_version = serializers.IntegerField(source="live.number", read_only=True, allow_null=True)

    class Meta:
        model = MasterDataList
        fields = [
            "id",
            "name",
            "list_type",
            "config",
            "steps",
            "mode",
            "key",
            "hold_percent",
            "columns",
            "live_version",
        ]
