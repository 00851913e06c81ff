"""A supplier's settings as one document, for its history. Its articles are no part of it."""

from typing import Any

from django.contrib.auth import get_user_model
from django.core.exceptions import ValidationError
from django.db.models.signals import post_delete, post_save
from django.utils.translation import gettext as _

from imports.accounts.access import Ability, may
from imports.configuration.history.documents import Document, Documents, save_checked
from imports.configuration.history.recording import record, track
from imports.configuration.history.steps import track_steps, write_steps
from imports.configuration.models import Revision
from imports.configuration.steps import steps_of
from imports.files.models import InputFormat
from imports.projects.models import Project
from imports.suppliers.models import Supplier, SupplierFormat, SupplierStep
from transformations.names import quote

PLAIN = {"name": str, "email": str, "contact": str, "language": str, "mode": str, "hold_percent": int}
PLAIN |= {"guards": list, "answers": list, "gets_rejected_rows": bool, "gets_reminders": bool}


class SupplierDocuments(Documents):
    def of(self, row: Any) -> Document:
        return {key: getattr(row, key) for key in PLAIN} | {
            "project": row.project.name,
            "owner": row.owner.get_username() if row.owner else "",
            "expected_every_days": row.expected_every_days or 0,
            "input_formats": [each.name for each in row.formats],
            "steps": steps_of(row),
        }

    def write(self, row: Any, document: Document) -> list[str]:
        remarks = [_("Only the settings came along. The supplier has no articles yet.")] if row._state.adding else []
        for key in PLAIN.keys() & document.keys():
            setattr(row, key, document[key])
        row.expected_every_days = document.get("expected_every_days") or None
        row.project = _project(row, document.get("project", ""))
        owner = get_user_model().objects.filter(username=document.get("owner", "")).first()
        row.owner = owner if owner and may(owner, Ability.READ, row.organization_id) else None
        save_checked(row)
        write_steps(row, document)
        saved = {each.name: each for each in InputFormat.objects.filter(organization=row.organization_id)}
        names = [str(name) for name in document.get("input_formats", [])]
        row.set_formats([saved[name] for name in names if name in saved])
        missing = _("There is no input format {name}, so the supplier goes without it.")
        return remarks + [missing.format(name=quote(name)) for name in names if name not in saved]


def _project(row: Supplier, name: str) -> Project:
    if found := Project.objects.filter(organization=row.organization_id, name=name).first():
        return found
    raise ValidationError(_("There is no project {name}. Add it first.").format(name=quote(name)))


SUPPLIERS = SupplierDocuments(
    Supplier,
    PLAIN | {"project": str, "owner": str, "expected_every_days": int, "input_formats": list, "steps": list},
    links=("jobs",),
)


def track_suppliers() -> None:
    track(SUPPLIERS)
    track_steps(SUPPLIERS, SupplierStep)
    post_save.connect(_link_changed, SupplierFormat)
    post_delete.connect(_link_changed, SupplierFormat)
    post_save.connect(_named_row_saved, InputFormat)
    post_save.connect(_named_row_saved, Project)


def _link_changed(instance: SupplierFormat, raw: bool = False, **kwargs: Any) -> None:
    if not raw and Supplier.objects.filter(pk=instance.supplier_id or 0).exists():
        record(SUPPLIERS, instance.supplier_id or 0)


def _named_row_saved(instance: Any, raw: bool, created: bool, **kwargs: Any) -> None:
    """A supplier's document names its formats and its project, so renaming one changes it."""
    if raw or created or not _was_renamed(instance):
        return
    naming = {"project" if isinstance(instance, Project) else "format_links__input_format": instance}
    for pk in Supplier.objects.filter(**naming).values_list("pk", flat=True):
        record(SUPPLIERS, pk)


def _was_renamed(row: Any) -> bool:
    latest = Revision.objects.filter(kind=row._meta.model_name, object_id=row.pk)[:2]
    return any(revision.content["name"] != row.name for revision in latest)
