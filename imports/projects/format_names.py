"""A mapping's exceptions name input formats, so they follow a format that is renamed."""

from typing import Any

from django.db import transaction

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
    found = (
        each.objects.filter(type="mapping", **{each.organization_path: instance.organization_id}) for each in owners
    )
    for step in (step for steps in found for step in steps.select_for_update(of=["self"])):
        if naming := [each for each in exceptions_in(step.params) if fold(each["format"]) == fold(old)]:
            for exception in naming:
                exception["format"] = instance.name
            step.save(update_fields=["params"])
