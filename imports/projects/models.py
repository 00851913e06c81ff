"""Projects and their steps. They keep the label `jobs`, which is in their tables' names and the admin's addresses."""

from typing import Any

from django.db import models
from django.utils.translation import gettext_lazy as _

from imports.accounts.models import OrganizationOwned
from imports.configuration.configured import Configured
from imports.files.models import OutputFormat
from transformations.options.steps import STEP_TYPES


class Project(OrganizationOwned):
    name = models.CharField(max_length=200)
    output_formats = models.ManyToManyField(
        OutputFormat,
        blank=True,
        help_text=_("Every job offers CSV and Excel. Define other files under Files > Output formats."),
    )

    class Meta:
        app_label = "jobs"
        ordering = ["organization__name", "name"]
        constraints = [models.UniqueConstraint(fields=["organization", "name"], name="unique_project_name")]

    def __str__(self) -> str:
        return self.name


def step_types() -> dict[str, str]:
    """A function, so that a new type needs no migration."""
    return {name: name.capitalize() for name in STEP_TYPES}


class Step(Configured):
    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="steps")
    position = models.PositiveIntegerField(default=0)
    type = models.CharField(
        max_length=20,
        choices=step_types,
        help_text=_(
            "Mapping chooses and renames columns. Normalization cleans and checks values. "
            "Extraction takes new columns out of free text."
        ),
    )

    organization_path = "project__organization"
    option_models = STEP_TYPES
    type_field = "type"

    class Meta:
        app_label = "jobs"
        ordering = ["position", "pk"]

    def __str__(self) -> str:
        return self.get_type_display()

    def as_json(self) -> dict[str, Any]:
        return {"type": self.type, **self.params}
