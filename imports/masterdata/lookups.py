"""Steps name their lists. They are checked on saving, follow a new name, and keep the list from being deleted."""

from typing import Any

from django.db import transaction
from django.utils.text import capfirst
from django.utils.translation import gettext as _

from imports.configuration.steps import OrderedStep, StepJson
from imports.masterdata.models import MasterDataList
from imports.masterdata.references import lists_read_by, no_such_list
from transformations.messages.errors import Problem
from transformations.options.from_lists import named_lists, rename_lists


def check_list_exists(organization_id: int, step: StepJson) -> list[Problem]:
    lists = MasterDataList.objects.filter(organization_id=organization_id)
    missing = ((path, name) for path, name in named_lists(step) if not lists.filter(name=name).exists())
    return [Problem(path, no_such_list(organization_id, name)) for path, name in missing]


def steps_reading(organization_id: int, name: str) -> list[Any]:
    models: list[Any] = OrderedStep.__subclasses__()
    steps = (model.objects.filter(**{model.organization_path: organization_id}) for model in models)
    return [step for found in steps for step in found if name in lists_read_by([step.params])]


def users_of(master_list: MasterDataList) -> list[str]:
    owners = dict.fromkeys(step.owner for step in steps_reading(master_list.organization_id, master_list.name))
    named = _("{kind} “{name}”")
    return [
        named.format(kind=capfirst(owner._meta.verbose_name), name=owner) for owner in owners if owner != master_list
    ]


@transaction.atomic
def follow_new_name(instance: MasterDataList, raw: bool, update_fields: Any, **kwargs: Any) -> None:
    if raw or (update_fields is not None and "name" not in update_fields):
        return
    old = MasterDataList.objects.filter(pk=instance.pk).values_list("name", flat=True).first()
    if old is not None and old != instance.name:
        for step in steps_reading(instance.organization_id, old):
            rename_lists(step.params, {old: instance.name})
            step.save(update_fields=["params"])
