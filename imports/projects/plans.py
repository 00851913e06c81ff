"""The one place where formats and a project become a plan, always from the database."""

from typing import Any, Literal

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.configuration.ownership import check_same_organization
from imports.configuration.steps import steps_of
from imports.files.models import InputFormat
from imports.jobs.models import Job
from imports.jobs.requests import Unchecked
from imports.masterdata.references import ReadsLists
from imports.projects.models import Project
from transformations.options.answers import GivenAnswer

# A saved format's id, the first that fits, or the default reader.
FormatChoice = int | Literal["automatic", "none"]


def format_choice(text: str | None) -> FormatChoice:
    """As a form has it."""
    return int(text) if text and text.isdecimal() else "none" if text == "none" else "automatic"


class ProjectRequest(ReadsLists):
    """What runs, dry runs and the wizard share."""

    project: int | None = None
    input_format: FormatChoice = "automatic"
    format: Unchecked = None  # an unsaved format, which stands in for `input_format`
    answers: list[GivenAnswer] = []

    def freeze(self, job: Job) -> None:
        job.project = project = self._saved_project(job.organization_id)
        job.target_name = project.name if project else ""
        job.plan = {
            "formats": self.formats(job.organization_id),
            "must_fit": self.format is not None or isinstance(self.input_format, int),
            "steps": steps_of(project),
            "outputs": [output.as_json() for output in project.output_formats.all()] if project else [],
            "answers": [answer.model_dump() for answer in self.answers],
        }

    def formats(self, organization_id: int) -> list[Any]:
        if self.format is not None:
            return [self.format]
        if self.input_format == "none":
            return []
        if self.input_format == "automatic":
            shared = InputFormat.objects.filter(organization_id=organization_id, supplier_links=None)
            return [found.as_json() for found in shared]
        if (chosen := InputFormat.objects.filter(pk=self.input_format).first()) is None:
            raise ValidationError(
                _("The chosen input format no longer exists. Upload the file again with another one.")
            )
        check_same_organization(organization_id, "input_format", chosen)
        return [chosen.as_json()]

    def _saved_project(self, organization_id: int) -> Project | None:
        if self.project is None:
            return None
        if (project := Project.objects.filter(pk=self.project).first()) is None:
            raise ValidationError(_("The project no longer exists. Upload the file to another one."))
        check_same_organization(organization_id, "project", project)
        return project
