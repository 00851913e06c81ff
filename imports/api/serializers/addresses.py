"""A row with the address of another server, as JSON. Credentials go in, and never come out."""

from typing import Any

from rest_framework import serializers

from imports.api.serializers.strict import Strict
from imports.remotes.credentials import Credentials
from imports.remotes.forms import SECRETS
from imports.remotes.ssh_keys import fingerprint_of


def _secret(**options: Any) -> serializers.CharField:
    return serializers.CharField(write_only=True, required=False, allow_blank=True, max_length=20_000, **options)


class WithAddress(Strict, serializers.ModelSerializer):
    username, password, private_key, token = _secret(), _secret(trim_whitespace=False), _secret(), _secret()
    forget_credentials = serializers.BooleanField(write_only=True, required=False)
    has_credentials = serializers.SerializerMethodField()
    host_key = serializers.CharField(required=False, allow_blank=True, help_text="Left empty, the first one is pinned.")
    error = serializers.CharField(read_only=True, help_text="Why the last try failed, if it did.")

    def to_representation(self, instance: Any) -> dict[str, Any]:
        return super().to_representation(instance) | {"url": instance.url_for(self.context["request"].user)}

    def get_has_credentials(self, row: Any) -> bool:
        return bool(row.credentials)

    def validate_host_key(self, host_key: str) -> str:
        return fingerprint_of(host_key)

    def update(self, instance: Any, validated_data: dict[str, Any]) -> Any:
        typed = Credentials(**{name: validated_data.pop(name, "") for name in SECRETS})
        url, forget = validated_data.pop("url", instance.url), validated_data.pop("forget_credentials", False)
        instance.set_address(url, typed, forget)
        instance = self.save_checked(instance, validated_data)
        instance.follow_settings()
        return instance

    def save_checked(self, instance: Any, validated_data: dict[str, Any]) -> Any:
        for name, value in validated_data.items():
            setattr(instance, name, value)
        instance.full_clean()
        instance.save()
        return instance
