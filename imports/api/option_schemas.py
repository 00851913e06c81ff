"""Puts the engine's option models into the OpenAPI schema, so that a client sees what goes inside `params`."""

from collections.abc import Iterable
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import models_json_schema

from transformations.masterdata.options import TransformerConfig
from transformations.options.file_types import FORMAT_PARAMS
from transformations.options.outputs import OUTPUT_PARAMS
from transformations.options.steps import STEP_TYPES

REFERENCE = "#/components/schemas/{model}"
# By the name that a request's schema starts with: its field, and the models that the field may hold.
CONFIGURATION: dict[str, tuple[str, Iterable[type[BaseModel]]]] = {
    "InputFormat": ("params", FORMAT_PARAMS.values()),
    "OutputFormat": ("params", OUTPUT_PARAMS.values()),
    "Project": ("steps", STEP_TYPES.values()),
    "Supplier": ("steps", STEP_TYPES.values()),
    "List": ("config", [TransformerConfig]),
}


def describe_options(result: dict[str, Any], **_: Any) -> dict[str, Any]:
    schemas = result["components"]["schemas"]
    for name, (field, models) in CONFIGURATION.items():
        references, definitions = models_json_schema([(m, "validation") for m in models], ref_template=REFERENCE)
        schemas.update(definitions["$defs"])
        for request in (f"{name}Request", f"Patched{name}Request"):
            described = schemas[request]["properties"][field]
            choice: dict[str, Any] = {"anyOf": list(references.values())}
            choice = {"items": described["items"] | choice} if "items" in described else choice
            schemas[request]["properties"][field] = described | choice
    return result
