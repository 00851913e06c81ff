"""Projects and their steps. They keep the label `jobs`, which is in their tables' names and the admin's addresses."""

from django.db import models
from django.utils.translation import gettext_lazy as _

from imports.accounts.models import OrganizationOwned
from imports.columns import JSONTextField
from imports.configuration.guards import check_guards, check_key
from imports.configuration.steps import OrderedStep
from imports.files.models import OutputFormat
from transformations.suggest.mapped import pairs_in_step
from transformations.suggest.mappings import Pair


class Project(OrganizationOwned):
    name = models.CharField(_("name"), max_length=200)
    output_formats = models.ManyToManyField(
        OutputFormat,
        blank=True,
        help_text=_("Every job offers CSV and Excel. Define other files under Files > Output formats."),
        verbose_name=_("output formats"),
    )

    key = JSONTextField(
        _("key"),
        default=list,
        blank=True,
        validators=[check_key],
        help_text=_("The fields that identify an article among those of its supplier."),
    )
    guards = JSONTextField(
        _("guards"),
        default=list,
        blank=True,
        validators=[check_guards],
        help_text=_("The changes of a supplier's articles that wait for a person."),
    )

    class Meta:
        verbose_name = _("project")
        verbose_name_plural = _("projects")
        app_label = "jobs"
        ordering = ["organization__name", "name"]
        constraints = [models.UniqueConstraint(fields=["organization", "name"], name="unique_project_name")]

    def __str__(self) -> str:
        return self.name


class Step(OrderedStep):
    project = models.ForeignKey(Project, on_delete=models.CASCADE, related_name="steps")

    owner_field = "project"
    organization_path = "project__organization"

    class Meta(OrderedStep.Meta):
        verbose_name = _("step")
        verbose_name_plural = _("steps")
        app_label = "jobs"


def mappings_in(organization_id: int) -> list[Pair]:
    steps = Step.objects.filter(project__organization_id=organization_id, type="mapping").order_by("-pk")
    return [pair for step in steps for pair in pairs_in_step(step.params)]
