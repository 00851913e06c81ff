"""Adds to each call's OpenAPI description the refusals that it can meet, and makes its forms ready to try."""

from typing import Any

from drf_spectacular.openapi import AutoSchema
from drf_spectacular.utils import OpenApiResponse
from rest_framework import serializers

ALWAYS = {
    400: "The request is wrong. `errors` gives each fault with its JSON path.",
    401: "The token is missing, unknown or revoked.",
    404: "There is no such thing in the token's organization.",
    409: "The request does not suit the present state, or reuses an Idempotency-Key.",
    429: "Too many requests. `Retry-After` says how long to wait.",
    503: "The database or the file storage does not answer.",
}
WHEN_WRITING = {
    403: "The user's role does not allow this.",
    411: "The body has no Content-Length.",
    413: "The body is past its size limit.",
    415: "The body's Content-Type is not one that this call takes.",
}
# The web server refuses these itself, before Django sees them.
IN_HTML = {414: "The address is longer than 4 kB.", 431: "A header is longer than 8 kB."}
# The reference page fills every field of a form that has no example with a made-up value, and sends it.
FORM_EXAMPLES: dict[str, dict[str, Any]] = {
    "UploadRequest": {"project": 1},
    "DryRunRequest": {"steps": '[{"type": "normalization", "transformations": [{"name": "trim_whitespaces"}]}]'},
}


def ready_to_try(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    components = result["components"]
    for scheme in components["securitySchemes"].values():
        scheme["description"] = "Paste your API token. A program sends it as `Authorization: Token sdm_…`."
    for schema_name, schema in components["schemas"].items():
        if schema_name.endswith("Request") and "file" in schema.get("properties", {}):
            for name in schema["properties"].keys() - {"file"}:
                schema["properties"][name]["example"] = FORM_EXAMPLES.get(schema_name, {}).get(name, "")
    return result


class FaultSerializer(serializers.Serializer):
    path = serializers.CharField(allow_blank=True, help_text="Such as `params.sheets[0].name`.")
    message = serializers.CharField()


class ErrorSerializer(serializers.Serializer):
    detail = serializers.CharField()

    def get_fields(self) -> dict[str, Any]:
        return super().get_fields() | {"errors": FaultSerializer(many=True, required=False)}  # a serializer's own name


class Schema(AutoSchema):
    def get_operation(self, *args: Any, **kwargs: Any) -> Any:
        operation = super().get_operation(*args, **kwargs)
        if operation is None:
            return None
        refusals = ALWAYS if self.method == "GET" else ALWAYS | WHEN_WRITING
        for status, meaning in sorted(refusals.items()):
            response = OpenApiResponse(ErrorSerializer, meaning)
            operation["responses"][str(status)] = self._get_response_for_code(response, str(status))
        for status, meaning in IN_HTML.items():
            operation["responses"][str(status)] = {"description": meaning, "content": {"text/html": {}}}
        return operation
