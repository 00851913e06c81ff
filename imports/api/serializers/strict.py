"""What all request bodies share: no key is silently ignored, and JSON options pass through untouched."""

from collections.abc import Mapping
from typing import Any

from django.utils.translation import gettext as _
from drf_spectacular.utils import extend_schema_field
from rest_framework import serializers

from transformations.messages.errors import ConfigError, Problem
from transformations.messages.hints import suggestion
from transformations.messages.message import Message
from transformations.names import quote
from transformations.options.parsing import parse_json


class Strict(serializers.Serializer):
    """Read-only keys are let through, so that an answer can be changed and sent back."""

    def to_internal_value(self, data: Any) -> Any:
        if isinstance(data, Mapping):
            known = list(self.fields)
            for key in data:
                if key not in known:
                    raise ConfigError(
                        [Problem((key,), Message("unknown_key", key=key, suggestion=suggestion(key, known)))]
                    )
                takes_several = isinstance(self.fields[key], serializers.ListField)
                if hasattr(data, "getlist") and len(data.getlist(key)) > 1 and not takes_several:
                    raise ConfigError([Problem((key,), Message("given_twice"))])
        for field in self.fields.values():
            if isinstance(field, serializers.ChoiceField):
                choices = ", ".join(map(quote, field.choices))
                message = _('"{input}" is not a choice. Choose from {choices}.')
                field.error_messages["invalid_choice"] = message.format(input="{input}", choices=choices)
        return super().to_internal_value(data)


@extend_schema_field({"type": "object", "additionalProperties": {}})
class Options(serializers.JSONField):
    """The model's `full_clean()` checks what is inside."""

    def to_internal_value(self, data: Any) -> Any:
        if not isinstance(data, dict):
            raise serializers.ValidationError(_("This must be an object, in curly braces."))
        return data


class JsonText(serializers.CharField):
    """JSON in one field of a multipart form."""

    def to_internal_value(self, data: Any) -> Any:
        try:
            return parse_json(super().to_internal_value(data))
        except ConfigError as error:
            raise serializers.ValidationError(str(error)) from error

    def run_validators(self, value: Any) -> None:
        """They are for text, and the value no longer is."""


class Id(serializers.IntegerField):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(min_value=1, max_value=2**63 - 1, **kwargs)
