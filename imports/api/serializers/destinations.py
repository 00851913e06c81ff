"""Destinations and their logs as JSON."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _
from rest_framework import serializers

from imports.api.errors import invalid
from imports.api.serializers.addresses import WithAddress
from imports.api.serializers.strict import Id, Strict
from imports.destinations.checks import usual_content
from imports.destinations.models import Content, Destination, DestinationEntry
from imports.destinations.outputs import name_of_output, set_output
from imports.masterdata.models import MasterDataList
from imports.projects.models import Project
from imports.remotes.forms import SECRETS
from transformations.names import quote


class OutputName(serializers.CharField):
    def get_attribute(self, destination: Destination) -> str:
        return name_of_output(destination)


class DestinationSerializer(WithAddress):
    project = Id(source="project_id", required=False, allow_null=True)
    list = Id(source="master_list_id", required=False, allow_null=True, help_text="In place of `project`.")
    content = serializers.ChoiceField(
        Content.choices, required=False, help_text="Default: `whole`, or `jobs` for a project without a catalogue."
    )
    output = OutputName(required=False, help_text="`csv`, `xlsx`, or an output format, such as `shop.jsonl`.")
    waiting_files = serializers.IntegerField(source="pushes.count", read_only=True)
    next_try = serializers.DateTimeField(
        source="run_at", read_only=True, allow_null=True, help_text="Null if the destination has all there is."
    )

    class Meta:
        model = Destination
        fields = [
            *("id", "name", "project", "list", "content", "output", "file_name", "url", "endpoint", "region"),
            *(*SECRETS, "forget_credentials", "has_credentials", "host_key", "pause_minutes", "is_paused"),
            *("sent_at", "waiting_files", "next_try", "error", "broken_since"),
        ]

    def validate_project(self, pk: int | None) -> int | None:
        return pk and int(self.context["view"].find(Project, pk).pk)

    def validate_list(self, pk: int | None) -> int | None:
        return pk and int(self.context["view"].find(MasterDataList, pk).pk)

    def create(self, validated_data: dict[str, Any]) -> Destination:
        organization = self.context["request"].auth.organization
        destination = Destination(organization=organization, project_id=validated_data.get("project_id"))
        return self.update(destination, {"content": usual_content(destination), **validated_data})

    def save_checked(self, instance: Destination, validated_data: dict[str, Any]) -> Destination:
        if "output" in validated_data and not set_output(instance, name := validated_data.pop("output")):
            text = _("There is no output {name}. Give csv, xlsx, or the file name of an output format.")
            raise invalid(("output",), text.format(name=quote(name)))
        others = Destination.objects.filter(organization=instance.organization_id).exclude(pk=instance.pk)
        if others.filter(name=validated_data.get("name", instance.name)).exists():
            raise ValidationError({"name": _("Another destination has this name already.")})
        return super().save_checked(instance, validated_data)


class SendSerializer(Strict):
    everything = serializers.BooleanField(default=False, help_text="Also what the destination has already.")


class LeaveOutSerializer(Strict):
    job = Id()


class DestinationEntrySerializer(serializers.ModelSerializer):
    code = serializers.CharField(source="message.code", read_only=True)
    message = serializers.CharField(read_only=True)

    class Meta:
        model = DestinationEntry
        fields = ["at", "code", "message", "is_failure"]
