"""The form that uploads a file to a project."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from imports.accounts.access import Ability, scoped
from imports.deliveries.receiving import receive
from imports.files.forms import file_field
from imports.files.models import InputFormat
from imports.jobs.models import Job
from imports.projects.models import Project
from imports.projects.plans import format_choice
from imports.projects.runs import ProjectRun


def _choices(rows: QuerySet[Any]) -> list[tuple[str, Any]]:
    """Grouped by organization, if there are several."""
    groups: dict[str, list[tuple[int, str]]] = {}
    for pk, name, organization in rows.values_list("pk", "name", "organization__name"):
        groups.setdefault(organization, []).append((pk, name))
    if len(groups) > 1:
        return list(groups.items())
    return [(str(pk), name) for group in groups.values() for pk, name in group]


class UploadForm(forms.Form):
    project = forms.ModelChoiceField(Project.objects.none(), help_text=_("Its steps clean and check the rows."))
    input_format = forms.ChoiceField(required=False, help_text=_("How the file is read."))

    def __init__(self, *args: Any, user: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.user = user
        formats = scoped(InputFormat.objects.all(), user, Ability.WORK)
        fields: dict[str, Any] = self.fields

        projects = fields["project"].queryset = scoped(Project.objects.all(), user, Ability.WORK)
        self.project_count = projects.count()
        prompt = [("", _("Choose a project"))] if self.project_count > 1 else []
        fields["project"].choices = prompt + _choices(projects)
        fields["input_format"].choices = [
            ("", _("Automatic: the first format that fits")),
            ("none", _("None: read it as a plain table")),
            *_choices(formats),
        ]
        fields["file"] = file_field()

    def submit(self) -> Job | None:
        """The new job, or None with the reasons among the form's errors."""
        if not self.is_valid():
            return None
        project = self.cleaned_data["project"]
        run = ProjectRun(project=project.pk, input_format=format_choice(self.cleaned_data["input_format"]))
        try:
            return receive(run, [self.cleaned_data["file"]], project.organization, self.user).job
        except forms.ValidationError as error:
            self.add_error(None, error)
            return None
