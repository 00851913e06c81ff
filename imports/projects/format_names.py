"""A mapping's exceptions name input formats, so they follow a format that is renamed."""

from typing import Any

from django.db import transaction

from imports.configuration.history.renames import exceptions_in
from imports.files.models import InputFormat
from imports.projects.models import Step
from transformations.names import fold


@transaction.atomic
def follow_new_name(instance: InputFormat, raw: bool, **kwargs: Any) -> None:
    old = None if raw else InputFormat.objects.filter(pk=instance.pk).values_list("name", flat=True).first()
    if old is None or old == instance.name:
        return
    steps = Step.objects.filter(project__organization_id=instance.organization_id, type="mapping")
    for step in steps.select_for_update(of=["self"]):
        if naming := [found for found in exceptions_in(step.params) if fold(found["format"]) == fold(old)]:
            for exception in naming:
                exception["format"] = instance.name
            step.save(update_fields=["params"])
