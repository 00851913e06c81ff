"""The first page: a new supplier's file, or a further kind of file of one that exists."""

from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import get_language, gettext_lazy
from django.utils.translation import gettext as _

from imports.accounts.models import Organization
from imports.files.forms import file_field
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.projects.layouts.forms import InOrganization
from imports.projects.models import Project
from imports.projects.wizard.proposals import Proposal
from imports.suppliers.models import Supplier
from imports.suppliers.onboarding.proposals import Setup

READY_MADE = "ready_made"


def check_name_is_free(organization_id: int, name: str) -> None:
    if Supplier.objects.filter(organization_id=organization_id, name=name).exists():
        text = _("There is already a supplier called “{name}”. To give it another kind of file, open its page.")
        raise forms.ValidationError(text.format(name=name))


def _start(form: forms.Form, setup: Setup, organization: Organization, user: Any) -> Job | None:
    try:
        if setup.supplier is None:
            check_name_is_free(organization.pk, setup.name)
        return submit(Proposal(supplier_setup=setup.model_dump()), [form.cleaned_data["file"]], organization, user)
    except forms.ValidationError as error:
        form.add_error(None, error.messages)
        return None


class NewSupplierForm(InOrganization):
    name = forms.CharField(label=gettext_lazy("Name of the supplier"), max_length=200)
    language = forms.ChoiceField(
        label=gettext_lazy("Language of the supplier"),
        choices=settings.LANGUAGES,
        initial=get_language,
        required=False,
        help_text=gettext_lazy("Its link, its workbooks and its e-mails are in this language."),
    )
    project = forms.ChoiceField(
        label=gettext_lazy("Project"), help_text=gettext_lazy("Its fields are those that the supplier's articles get.")
    )

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"] = file_field()
        projects = Project.objects.filter(organization__in=self.organizations).select_related("organization")
        self.layouts = {str(project.pk): project for project in projects if project.key}
        is_one = "organization" not in self.fields
        choices = [(pk, str(each) if is_one else f"{each} ({each.organization})") for pk, each in self.layouts.items()]
        prompt = [("", _("Choose a project"))] if len(choices) > 1 else []
        ready_made = (READY_MADE, _("A new one, with the ready-made article layout"))
        self.fields["project"].choices = [*prompt, *choices, ready_made]  # type: ignore[attr-defined]
        if not is_one:
            self.fields["organization"].required = False
            self.fields["organization"].help_text = _("Needed only for a new project.")

    def submit(self) -> Job | None:
        if not self.is_valid():
            return None
        project = self.layouts.get(self.cleaned_data["project"])
        if project is None and "organization" in self.fields and not self.cleaned_data["organization"]:
            self.add_error("organization", _("Choose the one that gets the new project."))
            return None
        language = self.cleaned_data["language"] or get_language()
        setup = Setup(name=self.cleaned_data["name"], language=language, project=project.pk if project else None)
        return _start(self, setup, project.organization if project else self.organization, self.user)


class FurtherFileForm(forms.Form):
    kind = forms.ChoiceField(
        label=gettext_lazy("Such a file is"),
        choices={
            "update": gettext_lazy("An update, such as a stock file: it changes only the rows and columns that it has"),
            "whole": gettext_lazy("A delivery like the supplier's others, in another shape"),
        },
    )

    def __init__(self, *args: Any, user: Any, supplier: Supplier) -> None:
        super().__init__(*args)
        self.initial = {"kind": "update" if supplier.live_id else "whole"}
        self.label_suffix, self.user, self.supplier = "", user, supplier
        self.fields["file"] = file_field()

    def submit(self) -> Job | None:
        if not self.is_valid():
            return None
        setup = Setup(
            name=self.supplier.name, supplier=self.supplier.pk, is_update=self.cleaned_data["kind"] == "update"
        )
        return _start(self, setup, self.supplier.organization, self.user)
