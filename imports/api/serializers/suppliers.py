"""Suppliers as JSON, the changes that guards hold, and the requests that decide them."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from imports.accounts.models import User
from imports.api.serializers.configuration import Guards, Ids, WithSteps
from imports.api.serializers.strict import Id, Options, Strict
from imports.files.models import InputFormat
from imports.projects.models import Project
from imports.suppliers.models import Supplier


class SupplierSerializer(WithSteps):
    project = Id(source="project_id")
    input_formats = Ids(
        InputFormat, source="formats", required=False, help_text="Tried in order. With none, the organization's are."
    )
    owner = serializers.CharField(required=False, allow_null=True, help_text="The user name of a member.")
    guards = Guards(required=False, help_text="Each takes the place of the project's guard on the same column.")
    answers = serializers.ListField(child=Options(), required=False, help_text="Kept answers to its files' questions.")
    live_version = serializers.IntegerField(source="live.number", read_only=True, allow_null=True)
    articles = serializers.IntegerField(source="live.records", read_only=True, default=0)
    next_due = serializers.DateTimeField(read_only=True, allow_null=True)

    class Meta:
        model = Supplier
        read_only_fields = ["waiting_changes", "last_delivery", "last_delivered_at"]
        fields = [
            *("id", "name", "project", "input_formats", "steps", "mode", "hold_percent", "guards", "answers"),
            *("language", "email", "contact", "owner", "expected_every_days", "live_version", "articles", "next_due"),
            *("gets_rejected_rows", "gets_reminders"),
            *read_only_fields,
        ]

    def validate_project(self, pk: int) -> int:
        return int(self.context["view"].find(Project, pk).pk)

    def validate_owner(self, name: str | None) -> User | None:
        members = User.objects.filter(memberships__organization=self.context["request"].auth.organization)
        if name is not None and not members.filter(username=name).exists():
            raise serializers.ValidationError(_("The owner must be a member of the organization."))
        return members.filter(username=name or "").first()

    def update(self, instance: Any, validated_data: dict[str, Any]) -> Supplier:
        formats = validated_data.pop("formats", None)
        supplier = super().update(instance, validated_data)
        if formats is not None:
            supplier.set_formats(formats)
        return supplier


class ChoiceOfChanges(Strict):
    rows = serializers.ListField(
        child=serializers.IntegerField(min_value=0),
        required=False,
        min_length=1,
        help_text="The numbers of the file's rows. Left out, all of the job's changes are meant.",
    )
    sheet = serializers.CharField(required=False, help_text="Needed if such rows wait in several sheets.")

    def validate(self, attrs: dict[str, Any]) -> dict[str, Any]:
        if "sheet" in attrs and "rows" not in attrs:
            raise serializers.ValidationError({"rows": _("Say which rows of this sheet are meant.")})
        return attrs


class ChangesQuery(serializers.Serializer):
    declined = serializers.BooleanField(default=False, help_text="Lists the declined ones instead.")


class ChangeSerializer(serializers.Serializer):
    key = serializers.ListField(child=serializers.CharField(), help_text="The values of the project's key.")
    sheet = serializers.CharField()
    row = serializers.IntegerField()
    column = serializers.CharField()
    old = serializers.CharField()
    new = serializers.CharField()
    percent = serializers.CharField(help_text="Empty unless both values are numbers.")


class RecomputeSerializer(Strict):
    preview = serializers.BooleanField(default=False, help_text="Publishes nothing.")
