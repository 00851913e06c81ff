"""Saves a new project with its fields, its key and the usual guards."""

from collections.abc import Sequence
from typing import Any

from django.utils.translation import gettext as _

from imports.configuration.steps import steps_of
from imports.projects.history import PROJECTS
from imports.projects.models import Project
from transformations.names import distinct
from transformations.suggest.new_layouts import ARTICLE_FIELDS, ARTICLE_KEY, steps_for, usual_guards


def free_name(model: Any, organization_id: int, wanted: str) -> str:
    """`wanted`, shortened to leave room for a number, and numbered if it is taken."""
    taken = set(model.objects.filter(organization_id=organization_id).values_list("name", flat=True))
    return distinct(wanted[: model._meta.get_field("name").max_length - 10].strip(), taken)


def create_layout(organization_id: int, name: str, fields: Sequence[dict[str, Any]], key: Sequence[str]) -> Project:
    """Raises ValidationError."""
    project = Project(organization_id=organization_id)
    PROJECTS.save(project, {"name": name, "steps": steps_for(fields), "key": list(key), "guards": usual_guards(fields)})
    return project


def article_layout(organization_id: int) -> Project:
    """The ready-made one. Suppliers that are set up side by side in an empty organization come to share it."""
    same = Project.objects.filter(organization_id=organization_id, name=_("Articles")).first()
    if same and same.key and steps_of(same) == steps_for(ARTICLE_FIELDS):
        return same
    name = free_name(Project, organization_id, _("Articles"))
    return create_layout(organization_id, name, ARTICLE_FIELDS, ARTICLE_KEY)
