"""Restores a version or one of its steps, and gives what comes back the links that it had."""

from typing import Any

from django.core.exceptions import ValidationError
from django.db.models import QuerySet
from django.utils.translation import gettext as _

from imports.configuration.history.documents import Document, exact
from imports.configuration.history.renames import with_current_names
from imports.configuration.models import Revision

IDS_AT_ONCE = 5000


def with_step_back(current: Document, revision: Revision, position: int) -> Document:
    if is_back(revision, position):
        raise ValidationError(_("This step has already been put back."))
    current["steps"].insert(position, with_current_names(revision)["steps"][position])
    return current


def is_back(revision: Revision, position: int) -> bool:
    """Whether it came back after its removal. If it was edited or removed since, that has its own entry."""
    same = {exact(version["steps"][position]) for version in (revision.content, with_current_names(revision))}
    was_gone, needed = False, sum(exact(step) in same for step in revision.content["steps"])
    for later in _versions(revision).filter(pk__gt=revision.pk).order_by("pk").defer("links").iterator():
        is_there = sum(exact(step) in same for step in later.content.get("steps", [])) >= needed
        if is_there and was_gone:
            return True
        was_gone = not is_there
    return not was_gone


def link_again(row: Any, revision: Revision) -> None:
    deletion = _versions(revision).filter(deleted=True).first()
    for name, ids in deletion.links.items() if deletion else ():
        related = getattr(row, name)
        rows = related.model.objects.filter(organization_id=row.organization_id)
        for start in range(0, len(ids), IDS_AT_ONCE):
            found = rows.filter(pk__in=ids[start : start + IDS_AT_ONCE])
            if hasattr(related, "through"):
                related.add(*found)
            else:
                found.filter(**{related.field.name: None}).update(**{related.field.name: row})


def _versions(revision: Revision) -> QuerySet[Revision]:
    return Revision.objects.filter(kind=revision.kind, object_id=revision.object_id)
