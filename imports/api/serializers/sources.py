"""Sources and their logs as JSON. Credentials go in, and never come out."""

from typing import Any

from django.utils.translation import gettext as _
from rest_framework import serializers

from imports.api.serializers.strict import Id, Strict
from imports.deliveries.sources.models import Fetch, Source
from imports.remotes.credentials import Credentials
from imports.remotes.forms import SECRETS
from imports.remotes.ssh_keys import fingerprint_of
from imports.suppliers.models import Supplier


def _secret(**options: Any) -> serializers.CharField:
    return serializers.CharField(write_only=True, required=False, allow_blank=True, max_length=20_000, **options)


class SourceSerializer(Strict, serializers.ModelSerializer):
    supplier = Id(source="supplier_id")
    username, password, private_key, token = _secret(), _secret(trim_whitespace=False), _secret(), _secret()
    forget_credentials = serializers.BooleanField(write_only=True, required=False)
    has_credentials = serializers.SerializerMethodField()
    host_key = serializers.CharField(required=False, allow_blank=True, help_text="Left empty, the first one is pinned.")
    next_fetch = serializers.DateTimeField(source="run_at", read_only=True, allow_null=True)
    error = serializers.CharField(read_only=True, help_text="Why the last fetch failed, if it did.")

    class Meta:
        model = Source
        fields = [
            *("id", "supplier", "url", "schedule", "is_paused", "pattern", "take_from", "host_key", *SECRETS),
            *("forget_credentials", "has_credentials", "next_fetch", "error", "broken_since"),
        ]

    def get_has_credentials(self, source: Source) -> bool:
        return bool(source.credentials)

    def validate_supplier(self, pk: int) -> int:
        self.context["view"].find(Supplier, pk)
        if self.instance and self.instance.supplier_id != pk:
            raise serializers.ValidationError(_("A source stays with its supplier. Add another one."))
        return pk

    def validate_host_key(self, host_key: str) -> str:
        return fingerprint_of(host_key)

    def create(self, validated_data: dict[str, Any]) -> Source:
        return self.update(Source(), validated_data)

    def update(self, instance: Source, validated_data: dict[str, Any]) -> Source:
        typed = Credentials(**{name: validated_data.pop(name, "") for name in SECRETS})
        url, forget = validated_data.pop("url", instance.url), validated_data.pop("forget_credentials", False)
        instance.set_address(url, typed, forget)
        for name, value in validated_data.items():
            setattr(instance, name, value)
        instance.full_clean()
        instance.save()
        instance.follow_settings()
        return instance


class FetchSerializer(serializers.ModelSerializer):
    code = serializers.CharField(source="message.code", read_only=True)
    message = serializers.CharField(read_only=True)

    class Meta:
        model = Fetch
        fields = ["at", "code", "message", "is_failure", "job"]
