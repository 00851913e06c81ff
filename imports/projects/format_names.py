"""A mapping's exceptions name input formats, so they follow a format that is renamed."""

from typing import Any

from django.db import transaction
from django.db.models import QuerySet

from imports.configuration.history.renames import exceptions_in
from imports.configuration.steps import OrderedStep
from imports.files.models import InputFormat
from transformations.names import fold


@transaction.atomic
def follow_new_name(instance: InputFormat, raw: bool, **kwargs: Any) -> None:
    old = None if raw else InputFormat.objects.filter(pk=instance.pk).values_list("name", flat=True).first()
    if old is None or old == instance.name:
        return
    owners: list[Any] = OrderedStep.__subclasses__()
    for model in owners:
        own = model.objects.filter(**{model.organization_path: instance.organization_id})
        rename_in(own, old, instance.name)


def rename_in(steps: QuerySet[Any], old: str, new: str) -> None:
    for step in steps.filter(type="mapping").select_for_update(of=["self"]):
        if naming := [found for found in exceptions_in(step.params) if fold(found["format"]) == fold(old)]:
            for exception in naming:
                exception["format"] = new
            step.save(update_fields=["params"])
