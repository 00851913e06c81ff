"""A format, project or list as one JSON document. History, restore, duplicate, export and import all use it."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from django.core.exceptions import ValidationError
from django.db import transaction
from django.utils.text import capfirst
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.columns import storable
from transformations.messages.hints import suggestion
from transformations.names import quote

Document = dict[str, Any]
WRONG_TYPES = {
    str: gettext_lazy("{key} must be text."),
    int: gettext_lazy("{key} must be a whole number."),
    dict: gettext_lazy("{key} must be an object."),
    list: gettext_lazy("{key} must be a list."),
}


@dataclass(frozen=True)
class Documents:
    """How the rows of one model become documents, and back."""

    model: Any
    keys: Mapping[str, type]
    links: tuple[str, ...] = ()  # the relations that a deletion cuts and bringing it back mends

    @property
    def kind(self) -> str:
        return str(self.model._meta.model_name)

    def of(self, row: Any) -> Document:
        return {key: getattr(row, key) for key in self.keys}

    def completed(self, stored: Document) -> Document:
        """A version from before its kind had some list, such as steps, had none of them."""
        return stored | {key: [] for key, kind in self.keys.items() if kind is list and key not in stored}

    def locked(self, pk: int) -> Any:
        """The row or None. Until the transaction ends, nobody else can change its document."""
        row = self.model.objects.select_for_update().filter(pk=pk).order_by("pk").first()
        if row and "steps" in self.keys:
            list(row.steps.select_for_update().values_list("pk"))
        return row

    def save(self, row: Any, document: Document) -> list[str]:
        """Validates, then saves all of it or nothing. Returns remarks for the user; raises ValidationError."""
        for key, value in document.items():
            if key not in self.keys:
                fault = _("{key} is no part of this kind of {kind}.").format(
                    key=quote(key), kind=self.model._meta.verbose_name
                )
                raise ValidationError(f"{fault} {suggestion(key, self.keys)}")
            if type(value) is not self.keys[key] or (isinstance(value, str) and storable(value) != value):
                raise ValidationError(WRONG_TYPES[self.keys[key]].format(key=quote(key)))
        with transaction.atomic():
            return self.write(row, document)

    def write(self, row: Any, document: Document) -> list[str]:
        for key, value in document.items():
            setattr(row, key, value)
        save_checked(row)
        return []


def exact(value: Any) -> str:
    """For comparing, because to Python 2 equals 2.0."""
    return json.dumps(value, sort_keys=True)


def save_checked(row: Any) -> None:
    try:
        row.full_clean()
    except ValidationError as error:
        raise ValidationError(
            [
                ("" if field in ("__all__", "params", "config") else f"{_label(row, field)}: ") + message
                for field, messages in error.message_dict.items()
                for message in messages
            ]
        ) from None
    row.save()


def _label(row: Any, field: str) -> str:
    return capfirst(str(row._meta.get_field(field).verbose_name))
