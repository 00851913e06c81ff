"""The wizard's first form, which takes the file, and its last, which runs it or saves the format."""

from typing import Any

from django import forms
from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability, may, scoped
from imports.accounts.models import Organization
from imports.columns import storable
from imports.files.forms import file_field
from imports.files.models import InputFormat
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.masterdata.models import MasterDataList
from imports.projects.format_naming import name_from
from imports.projects.models import Project
from imports.projects.runs import ProjectRun
from imports.projects.wizard.proposals import Proposal, previewed_format
from transformations.names import distinct

NEW_PROJECT = "new"


class StartForm(forms.Form):
    def __init__(self, *args: Any, user: Any, master_list: MasterDataList | None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.user, self.list_id = user, master_list.pk if master_list else None
        self.organizations = scoped(Organization.objects.all(), user, Ability.WORK)
        if master_list:
            self.organizations = self.organizations.filter(pk=master_list.organization_id)
        self.fields["file"] = file_field()
        if self.organizations.count() != 1:
            self.fields["organization"] = forms.ModelChoiceField(
                self.organizations, label=_("Organization"), empty_label=_("Choose one")
            )

    def submit(self) -> Job | None:
        """The wizard's first job, or None with the reasons among the form's errors."""
        if not self.is_valid():
            return None
        organization = self.cleaned_data.get("organization") or self.organizations.get()
        try:
            return submit(Proposal(master_list=self.list_id), [self.cleaned_data["file"]], organization, self.user)
        except forms.ValidationError as error:
            self.add_error(None, error)
            return None


class PreviewedForm(forms.Form):
    proposal = forms.IntegerField(min_value=1, max_value=2**63 - 1, widget=forms.HiddenInput)


class FinishForm(PreviewedForm):
    action = forms.ChoiceField(choices=[(name, name) for name in ("save_and_run", "save", "run")])
    name = forms.CharField(label=gettext_lazy("Name of the format"), max_length=200, required=False)
    replace = forms.BooleanField(required=False)
    project = forms.ChoiceField(
        label=gettext_lazy("Project"), required=False, help_text=gettext_lazy("Its steps clean and check the rows.")
    )

    def __init__(self, *args: Any, start: Job, user: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix = ""
        self.start, self.user = start, user
        self.may_save = may(user, Ability.CONFIGURE, start.organization_id)
        self.formats = InputFormat.objects.filter(organization_id=start.organization_id)
        self.projects = Project.objects.filter(organization_id=start.organization_id)
        self.already_fits = self.formats.filter(name=start.report.get("already_fits")).first()

        choices: list[tuple[Any, str]] = list(self.projects.values_list("pk", "name"))
        # Another supplier's steps would refuse this file, so no existing project is chosen for the user.
        first = (
            [(NEW_PROJECT, _("A new project, with no steps yet"))] if self.may_save else [("", _("Choose a project"))]
        )
        self.fields["project"].choices = first + choices  # type: ignore[attr-defined]
        if not choices and not self.may_save:
            self.fields["project"].help_text = _(
                "There is no project yet. Ask a manager in your organization to add one."
            )
        tree = start.report.get("proposal", {}).get("tree") or {}
        name = storable(" ".join((tree.get("sender") or name_from(start.name)).split()))[:190]
        self.initial = {
            "name": distinct(name, set(self.formats.values_list("name", flat=True))),
            "project": start.request_as(Proposal).project,
        }

    def finish(self) -> tuple[InputFormat | None, Job | None]:
        """The format if it was saved, and the job if one was started. Neither, if the form has errors."""
        if not self.is_valid():
            return None, None
        action = self.cleaned_data["action"]
        if action != "run" and not self.may_save:
            raise PermissionDenied
        try:
            with transaction.atomic():
                chosen = previewed_format(self.start, self.cleaned_data["proposal"])
                saved = None if action == "run" else self._save(chosen)
                return saved, None if action == "save" else self._run(chosen, saved)
        except forms.ValidationError as error:
            self.add_error(None, error.messages)
            return None, None

    def _save(self, chosen: dict[str, Any]) -> InputFormat:
        name, earlier = self.cleaned_data["name"], self.already_fits
        if earlier and self.cleaned_data["replace"]:
            saved = earlier
        elif not name:
            raise forms.ValidationError(_("Give the format a name."))
        elif self.formats.filter(name=name).exists():
            message = _("There is already a format called “{name}”. Choose another name.")
            raise forms.ValidationError(message.format(name=name))
        else:
            saved = InputFormat(organization_id=self.start.organization_id, name=name)
        saved.file_type, saved.params = chosen["file_type"], chosen["params"]
        saved.full_clean()
        saved.save()
        if earlier and saved != earlier:
            # Behind a format that fits the same file it would never be tried.
            order = list(self.formats.values_list("pk", flat=True))
            saved.move(order.index(earlier.pk) - order.index(saved.pk))
        return saved

    def _run(self, chosen: dict[str, Any], saved: InputFormat | None) -> Job:
        project = self._project(saved.name if saved else name_from(self.start.name))
        if saved:
            run = ProjectRun(project=project.pk, input_format=saved.pk)
        else:
            run = ProjectRun(project=project.pk, format={"name": _("the wizard's settings"), **chosen})
        return submit(run, self.start.uploads, self.start.organization, self.user)

    def _project(self, new_name: str) -> Project:
        choice = self.cleaned_data["project"]
        if choice == NEW_PROJECT:
            name = distinct(new_name[:190], set(self.projects.values_list("name", flat=True)))
            return Project.objects.create(organization_id=self.start.organization_id, name=name)
        if not choice:
            raise forms.ValidationError(_("Choose the project to run the file in."))
        return self.projects.get(pk=choice)
