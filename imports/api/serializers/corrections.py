"""Rejected rows with their faults, and the corrections made to them."""

from typing import Any

from rest_framework import serializers

from imports.api.serializers.strict import Id, Strict
from imports.review.models import Correction
from transformations.table.pages import LONGEST_VALUE


class FaultyCellSerializer(serializers.Serializer):
    cell = serializers.CharField(source="key", help_text="Names the cell in a fix.")
    column = serializers.CharField(source="fault.column", allow_null=True, help_text="Null if it cannot be fixed.")
    value = serializers.CharField(source="supplied")
    codes = serializers.SerializerMethodField()
    reasons = serializers.SerializerMethodField()
    fixed_to = serializers.CharField(source="fix.value", allow_null=True)

    def get_codes(self, cell: Any) -> list[str]:
        return [getattr(fault.cause, "code", "") for fault in cell.faults if fault.cause]

    def get_reasons(self, cell: Any) -> list[str]:
        return [fault.reason for fault in cell.faults if fault.cause]


class RejectedRowSerializer(serializers.Serializer):
    row = serializers.IntegerField(help_text="Names the row in a fix or drop.")
    sheet = serializers.CharField(allow_blank=True)
    number = serializers.IntegerField(help_text="In the supplier's file.")
    values = serializers.DictField(child=serializers.CharField(), help_text="As supplied.")
    faults = FaultyCellSerializer(many=True)
    dropped = serializers.BooleanField()


class CorrectionSerializer(serializers.ModelSerializer):
    rows = serializers.IntegerField(source="row_count")
    place = serializers.CharField()
    column = serializers.CharField()
    supplied = serializers.CharField()
    value = serializers.CharField()

    class Meta:
        model = Correction
        fields = [
            *("id", "is_drop", "rows", "place", "column", "supplied", "value"),
            *("is_waiting", "author", "created_at", "undone_at"),
        ]


class DropSerializer(Strict):
    row = serializers.IntegerField(min_value=-(2**31), max_value=2**31 - 1)
    seen = serializers.IntegerField(min_value=0, default=0, help_text="The newest correction that you know of.")


class FixSerializer(DropSerializer):
    cell = serializers.CharField()
    value = serializers.CharField(allow_blank=True, trim_whitespace=False, max_length=LONGEST_VALUE)
    everywhere = serializers.BooleanField(default=False, help_text="For all rejected rows with this value.")


class UndoSerializer(Strict):
    correction = Id()
