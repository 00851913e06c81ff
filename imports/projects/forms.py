"""The forms for projects, their steps, and uploads."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.urls import reverse_lazy
from django.utils.text import format_lazy

from imports.accounts.access import Ability, scoped
from imports.configuration.editor.fields import ConfigField, ConfigFormMixin
from imports.files.limits import configured_limits
from imports.files.models import InputFormat
from imports.jobs.intake import submit
from imports.jobs.models import FormatChoice, Job, Project, Step, check_same_organization
from transformations.limits import in_bytes


class ProjectForm(forms.ModelForm):
    class Meta:
        model = Project
        fields = ["name", "organization", "output_formats"]
        widgets = {"output_formats": forms.CheckboxSelectMultiple}
        help_texts = {
            "output_formats": format_lazy(
                'Jobs offer CSV and Excel. For other files, <a href="{}">add an output format</a> and tick it here.',
                reverse_lazy("admin:files_outputformat_add"),
            )
        }

    def clean(self) -> dict[str, Any]:
        super().clean()
        if organization := self.cleaned_data.get("organization"):
            check_same_organization(organization.pk, "output_formats", *self.cleaned_data.get("output_formats", []))
        return self.cleaned_data


class StepForm(ConfigFormMixin, forms.ModelForm):
    params = ConfigField(Step.option_models, Step.type_field, label="Options")
    position = forms.IntegerField(min_value=0, max_value=10_000, required=False, widget=forms.HiddenInput)

    class Meta:
        model = Step
        fields = ["type", "params", "position"]

    def clean_position(self) -> int:
        """The page's script fills it in. Without the script, steps keep the order of their forms."""
        position = self.cleaned_data["position"]
        return int(str(self.prefix).rpartition("-")[2]) if position is None else position


def _choices(rows: QuerySet[Any]) -> list[tuple[str, Any]]:
    """Grouped by organization, if there are several."""
    groups: dict[str, list[tuple[int, str]]] = {}
    for pk, name, organization in rows.values_list("pk", "name", "organization__name"):
        groups.setdefault(organization, []).append((pk, name))
    if len(groups) > 1:
        return list(groups.items())
    return [(str(pk), name) for group in groups.values() for pk, name in group]


def file_field() -> forms.FileField:
    """An empty file becomes a job like any other, and fails there with its reason."""
    limit = configured_limits().file_bytes
    widget = forms.FileInput({"data-max-bytes": limit})
    return forms.FileField(
        allow_empty_file=True, widget=widget, help_text=f"Excel, CSV or XML, up to {in_bytes(limit)}."
    )


class UploadForm(forms.Form):
    project = forms.ModelChoiceField(Project.objects.none(), help_text="Its steps clean and check the rows.")
    input_format = forms.ChoiceField(required=False, help_text="How the file is read.")

    def __init__(self, *args: Any, user: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.user = user
        self.formats = scoped(InputFormat.objects.all(), user, Ability.WORK)
        fields: dict[str, Any] = self.fields

        projects = fields["project"].queryset = scoped(Project.objects.all(), user, Ability.WORK)
        self.project_count = projects.count()
        prompt = [("", "Choose a project")] if self.project_count > 1 else []
        fields["project"].choices = prompt + _choices(projects)
        fields["input_format"].choices = [
            ("", "Automatic: the first format that fits"),
            (FormatChoice.NONE, "None: read it as a plain table"),
            *_choices(self.formats),
        ]
        fields["file"] = file_field()

    def submit(self) -> Job | None:
        """The new job, or None with the reasons among the form's errors."""
        if not self.is_valid():
            return None
        project, choice = self.cleaned_data["project"], self.cleaned_data["input_format"]
        is_chosen = choice.isdigit()
        try:
            return submit(
                [self.cleaned_data["file"]],
                organization=project.organization,
                project=project,
                format_choice=FormatChoice.CHOSEN if is_chosen else choice or FormatChoice.AUTOMATIC,
                input_format=self.formats.filter(pk=choice).first() if is_chosen else None,
                created_by=self.user,
            )
        except forms.ValidationError as error:
            self.add_error(None, error)
            return None
