"""The form that starts a project, and the one that confirms the fields of a sample."""

import re
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.accounts.access import Ability, scoped
from imports.accounts.models import Organization
from imports.files.forms import file_field
from imports.files.history import OUTPUT_FORMATS
from imports.files.models import OutputFormat
from imports.jobs.intake import submit
from imports.jobs.models import Job
from imports.projects.layouts.creating import create_layout, free_name
from imports.projects.layouts.proposals import LayoutProposal
from imports.projects.models import Project
from transformations.suggest.new_layouts import ARTICLE_FIELDS, ARTICLE_KEY

TYPES = {
    "string": gettext_lazy("Text"),
    "number": gettext_lazy("Number"),
    "integer": gettext_lazy("Whole number"),
    "date": gettext_lazy("Date"),
    "boolean": gettext_lazy("Yes or no"),
    "gtin": gettext_lazy("GTIN"),
}


class InOrganization(forms.Form):
    """Asks for the organization only if the user configures several."""

    def __init__(self, *args: Any, user: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix, self.user = "", user
        self.organizations = scoped(Organization.objects.all(), user, Ability.CONFIGURE)
        if self.organizations.count() != 1:
            self.fields["organization"] = forms.ModelChoiceField(self.organizations, empty_label=_("Choose one"))

    @property
    def organization(self) -> Organization:
        found: Organization = self.cleaned_data.get("organization") or self.organizations.get()
        return found


class StartForm(InOrganization):
    name = forms.CharField(label=gettext_lazy("Name of the project"), max_length=200, initial=gettext_lazy("Articles"))

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["file"] = file_field()
        self.fields["file"].required = False
        self.fields["file"].help_text = _(
            "A CSV or Excel export with a few articles. Leave it out for the ready-made layout."
        )

    def submit(self) -> Project | Job | None:
        if not self.is_valid():
            return None
        name, sample = self.cleaned_data["name"], self.cleaned_data["file"]
        try:
            if Project.objects.filter(organization=self.organization, name=name).exists():
                raise forms.ValidationError(_("There is already a project of this name. Choose another."))
            if sample:
                return submit(LayoutProposal(name=name), [sample], self.organization, self.user)
            return create_layout(self.organization.pk, name, ARTICLE_FIELDS, ARTICLE_KEY)
        except forms.ValidationError as error:
            self.add_error(None, error.messages)
            return None


class FieldsForm(forms.Form):
    def __init__(self, *args: Any, job: Job) -> None:
        super().__init__(*args)
        self.job, self.layout = job, job.report["layout"]
        for n, field in enumerate(self.layout["fields"]):
            name = field["name"]
            kinds = forms.Select({"aria-label": _("Type of {field}").format(field=name)})
            self.fields[f"type-{n}"] = forms.ChoiceField(choices=TYPES, initial=field["type"], widget=kinds)
            for part, label in (("key", _("{field} is the key")), ("required", _("{field} is required"))):
                box = forms.CheckboxInput({"aria-label": label.format(field=name)})
                self.fields[f"{part}-{n}"] = forms.BooleanField(
                    required=False, widget=box, initial=name in self.layout["key"]
                )

    @property
    def rows(self) -> list[tuple[Any, ...]]:
        parts = ("type", "key", "required")
        return [(field, *(self[f"{part}-{n}"] for part in parts)) for n, field in enumerate(self.layout["fields"])]

    def save(self) -> Project | None:
        if not self.is_valid():
            return None
        chosen, fields, key = self.cleaned_data, [], []
        for n, field in enumerate(self.layout["fields"]):
            key += [field["name"]] if chosen[f"key-{n}"] else []
            level = {"requirement_level": "required"} if chosen[f"key-{n}"] or chosen[f"required-{n}"] else {}
            fields.append({"name": field["name"], "type": chosen[f"type-{n}"], **level})
        try:
            if not key:
                raise forms.ValidationError(_("Tick the field that identifies an article of a supplier as the key."))
            return self._create(fields, key)
        except forms.ValidationError as error:
            self.add_error(None, error.messages)
            return None

    @transaction.atomic
    def _create(self, fields: list[dict[str, Any]], key: list[str]) -> Project:
        organization_id, name = self.job.organization_id, self.job.request_as(LayoutProposal).name
        if Project.objects.filter(organization_id=organization_id, name=name).exists():
            raise forms.ValidationError(_("The project “{name}” has already been created.").format(name=name))
        project = create_layout(organization_id, name, fields, key)
        wanted = _("{project} export").format(project=" ".join(re.findall(r"\w+", name))[:30]).strip()
        label = re.sub(r"[()]", "", free_name(OutputFormat, organization_id, wanted))
        output, like = OutputFormat(organization_id=organization_id), self.layout["output"]
        params = like["params"] | {"columns": [{"name": field["name"]} for field in fields]}
        OUTPUT_FORMATS.save(output, {"name": label, "file_type": like["file_type"], "params": params})
        project.output_formats.add(output)
        return project
