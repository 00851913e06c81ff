"""Formats, projects and lists as JSON. Each is checked by its model's `full_clean()`, as in the admin."""

from collections.abc import Iterator
from typing import Any

from django.core.exceptions import ValidationError
from django.db import models
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from imports.api.errors import invalid, problems_of
from imports.api.serializers.strict import Id, Options, Strict
from imports.files.models import InputFormat, OutputFormat
from imports.jobs.models import Project, Step
from imports.masterdata.models import MasterDataList
from transformations.messages.errors import ConfigError, Problem
from transformations.messages.hints import suggestion
from transformations.names import quote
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
            raise invalid(("name",), f"Another {instance._meta.verbose_name} has this name already.") from error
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

    def run_validation(self, data: Any = serializers.empty) -> list[Step]:
        steps = [
            Step(position=position, type=str(params.pop("type", "")), params=params)
            for position, params in enumerate(map(dict, super().run_validation(data)))
        ]
        if problems := [problem for step in steps for problem in _step_problems(step)]:
            raise ConfigError(problems)
        return steps


def _step_problems(step: Step) -> Iterator[Problem]:
    if step.type not in STEP_TYPES:
        message = f"{quote(step.type)} is not a type of step. {suggestion(step.type, list(STEP_TYPES))}"
        yield Problem(("steps", step.position, "type"), message)
        return
    try:
        step.full_clean(exclude=["project"])
    except ValidationError as error:
        for problem in problems_of(error):
            # In JSON a step's options stand beside its type, not under "params".
            path = problem.path[1:] if problem.path[:1] == ("params",) else problem.path
            yield Problem(("steps", step.position, *path), problem.message)


class OutputFormatIds(serializers.ListField):
    child = Id()

    def to_representation(self, data: Any) -> list[int]:
        return [output_format.pk for output_format in data.all()]

    def to_internal_value(self, data: Any) -> list[OutputFormat]:
        return [self.context["view"].find(OutputFormat, pk) for pk in dict.fromkeys(super().to_internal_value(data))]


class ProjectSerializer(Owned):
    steps = Steps(required=False, max_length=MAX_STEPS, help_text="Run in order. Sending them replaces them all.")
    output_formats = OutputFormatIds(required=False, help_text="Downloads besides CSV and Excel.")

    class Meta:
        model = Project
        fields = ["id", "name", "steps", "output_formats"]

    def update(self, instance: Any, validated_data: dict[str, Any]) -> Project:
        steps, output_formats = validated_data.pop("steps", None), validated_data.pop("output_formats", None)
        project = super().update(instance, validated_data)
        if steps is not None:
            project.steps.all().delete()
            project.steps.add(*steps, bulk=False)
        if output_formats is not None:
            project.output_formats.set(output_formats)
        return project


class ListSerializer(Owned):
    config = Options(required=False, help_text="The Transformer Configuration: how deliveries become records.")
    key = serializers.ListField(
        child=serializers.CharField(), required=False, help_text="The columns that identify a record."
    )
    columns = serializers.ListField(source="schema.columns", child=serializers.CharField(), read_only=True)
    live_version = serializers.IntegerField(source="live.number", read_only=True, allow_null=True)

    class Meta:
        model = MasterDataList
        fields = ["id", "name", "list_type", "config", "mode", "key", "hold_percent", "columns", "live_version"]
