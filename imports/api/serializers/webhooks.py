"""Webhooks and their calls as JSON."""

import json
from typing import Any

from rest_framework import serializers

from imports.accounts.access import Ability, may
from imports.api.serializers.addresses import WithAddress
from imports.jobs.models import EventType
from imports.webhooks.models import Call, Webhook


class WebhookSerializer(WithAddress):
    events = serializers.ListField(child=serializers.CharField(), help_text=f"Of {', '.join(EventType.values)}.")
    secret = serializers.CharField(
        source="new_secret", read_only=True, required=False, help_text="Only in the answer that makes it."
    )
    private_key = host_key = None

    class Meta:
        model = Webhook
        fields = [
            *("id", "name", "url", "events", "is_paused", "secret", "username", "password", "token"),
            *("forget_credentials", "has_credentials", "error", "broken_since"),
        ]

    def to_representation(self, instance: Webhook) -> dict[str, Any]:
        """An address is often all that a receiver asks for, so it is not for everyone."""
        may_see = may(self.context["request"].user, Ability.CONFIGURE, instance.organization_id)
        return super().to_representation(instance) | ({} if may_see else {"url": ""})

    def create(self, validated_data: dict[str, Any]) -> Webhook:
        webhook = self.update(Webhook(organization=self.context["request"].auth.organization), validated_data)
        webhook.new_secret = webhook.renew_secret()
        return webhook


class SecretSerializer(serializers.Serializer):
    secret = serializers.CharField()


class CallSerializer(serializers.ModelSerializer):
    state = serializers.CharField(read_only=True, help_text="`waiting`, `delivered`, or `failed` once it is given up.")
    body = serializers.SerializerMethodField()

    class Meta:
        model = Call
        fields = read_only_fields = [
            *("id", "message_id", "type", "state", "tries", "error", "created_at", "tried_at", "next_try_at", "body")
        ]

    def get_body(self, call: Call) -> dict[str, Any]:
        return dict(json.loads(call.body))
