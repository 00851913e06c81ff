"""Sources and their logs as JSON. Credentials go in, and never come out."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from imports.api.serializers.addresses import WithAddress
from imports.api.serializers.strict import Id
from imports.deliveries.sources.models import Fetch, Source
from imports.remotes.forms import SECRETS
from imports.suppliers.models import Supplier


class SourceSerializer(WithAddress):
    supplier = Id(source="supplier_id")
    next_fetch = serializers.DateTimeField(source="run_at", read_only=True, allow_null=True)

    class Meta:
        model = Source
        fields = [
            *("id", "supplier", "url", "schedule", "is_paused", "pattern", "take_from", "host_key", *SECRETS),
            *("forget_credentials", "has_credentials", "next_fetch", "error", "broken_since"),
        ]

    def validate_supplier(self, pk: int) -> int:
        self.context["view"].find(Supplier, pk)
        if self.instance and self.instance.supplier_id != pk:
            raise serializers.ValidationError(_("A source stays with its supplier. Add another one."))
        return pk

    def create(self, validated_data: dict[str, Any]) -> Source:
        return self.update(Source(), validated_data)


class FetchSerializer(serializers.ModelSerializer):
    code = serializers.CharField(source="message.code", read_only=True)
    message = serializers.CharField(read_only=True)

    class Meta:
        model = Fetch
        fields = ["at", "code", "message", "is_failure", "job"]
