"""A document names formats and lists. Restoring an old one follows those that have been renamed since."""

from copy import deepcopy
from typing import Any

from imports.configuration.history.documents import Document
from imports.configuration.models import Revision
from transformations.names import fold
from transformations.options.from_lists import named_lists, rename_lists


def with_current_names(revision: Revision) -> Document:
    document: Document = deepcopy(revision.content)
    if names := document.get("output_formats"):
        outputs = _names_now(revision, "outputformat")
        document["output_formats"] = [outputs.get(name, name) for name in names]
    if names := document.get("input_formats"):
        inputs = _names_now(revision, "inputformat")
        document["input_formats"] = [inputs.get(name, name) for name in names]
    if name := document.get("project"):
        document["project"] = _names_now(revision, "project").get(name, name)
    steps = document.get("steps", [])
    if exceptions := [found for step in steps if step["type"] == "mapping" for found in exceptions_in(step)]:
        formats = {fold(then): now for then, now in _names_now(revision, "inputformat").items() if then != now}
        for exception in exceptions:
            exception["format"] = formats.get(fold(exception["format"]), exception["format"])
    if lookups := [step for step in steps if any(named_lists(step))]:
        lists = _names_now(revision, "masterdatalist")
        for step in lookups:
            rename_lists(step, lists)
    return document


def exceptions_in(mapping: dict[str, Any]) -> list[dict[str, Any]]:
    """Those that name an input format."""
    return [
        found for field in mapping.get("fields", []) for found in field.get("exceptions", []) if found.get("format")
    ]


def _names_now(revision: Revision, kind: str) -> dict[str, str]:
    """By the name that each had then. A rename may be recorded just after the revision that follows it."""
    then: dict[int, str] = {}
    later: dict[str, int] = {}
    now: dict[int, str] = {}
    for change in (
        Revision.objects.filter(organization_id=revision.organization_id, kind=kind).order_by("pk").iterator()
    ):
        now[change.object_id] = name = "" if change.deleted else change.content["name"]
        if change.pk < revision.pk:
            then[change.object_id] = name
        else:
            later.setdefault(name, change.object_id)
    owners = later | {name: pk for pk, name in then.items()}
    return {name: now[pk] for name, pk in owners.items() if name and now[pk]}
