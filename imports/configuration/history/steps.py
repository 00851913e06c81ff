"""Steps are part of their owner's document, so that its history also knows their order and the deleted ones."""

from typing import Any

from django.db.models.signals import post_delete, post_save

from imports.configuration.history.documents import Document, Documents
from imports.configuration.history.recording import record
from imports.configuration.steps import OrderedStep, numbering_steps, parse_steps, replace_steps


def write_steps(owner: Any, document: Document) -> None:
    with numbering_steps(steps := document.get("steps", [])):
        replace_steps(owner, parse_steps(steps))


def track_steps(documents: Documents, model: type[OrderedStep]) -> None:
    def changed(instance: OrderedStep, raw: bool = False, origin: Any = None, **kwargs: Any) -> None:
        goes_with_owner = origin is not None and getattr(origin, "model", type(origin)) is not model
        if not raw and not goes_with_owner:
            record(documents, getattr(instance, f"{model.owner_field}_id"))

    post_save.connect(changed, model, weak=False)
    post_delete.connect(changed, model, weak=False)
