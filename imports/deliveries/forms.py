"""The form that uploads a file to a supplier or a project."""

from typing import Any

from django import forms
from django.db.models import QuerySet
from django.utils.translation import gettext_lazy as _

from imports.accounts.access import Ability, scoped
from imports.accounts.models import Organization
from imports.deliveries.receiving import Receipt, receive
from imports.files.forms import file_field
from imports.files.models import InputFormat
from imports.jobs.requests import JobRequest
from imports.projects.models import Project
from imports.projects.plans import format_choice
from imports.projects.runs import ProjectRun
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Supplier


def _choices(rows: QuerySet[Any]) -> list[tuple[str, Any]]:
    """Grouped by organization, if there are several."""
    groups: dict[str, list[tuple[int, str]]] = {}
    for pk, name, organization in rows.values_list("pk", "name", "organization__name"):
        groups.setdefault(organization, []).append((pk, name))
    if len(groups) > 1:
        return list(groups.items())
    return [(str(pk), name) for group in groups.values() for pk, name in group]


class DeliveryForm(forms.Form):
    """A file for one supplier."""

    goes_live_on = forms.DateField(
        label=_("Goes live on"),
        required=False,
        widget=forms.DateInput({"type": "date"}, "%Y-%m-%d"),
        help_text=_("For a supplier's file that holds from a later day. Leave it empty to publish at once."),
    )

    def __init__(self, *args: Any, user: Any, supplier: Supplier | None = None, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.label_suffix, self.user, self.sender = "", user, supplier
        self.fields["file"] = file_field()

    def request(self) -> tuple[JobRequest, Organization]:
        assert self.sender
        delivery = SupplierDelivery(supplier=self.sender.pk, goes_live_on=self.cleaned_data["goes_live_on"])
        return delivery, self.sender.organization

    def submit(self) -> Receipt | None:
        """None comes with the reasons among the form's errors."""
        if not self.is_valid():
            return None
        try:
            request, organization = self.request()
            return receive(request, [self.cleaned_data["file"]], organization, self.user)
        except forms.ValidationError as error:
            self.add_error(None, error.messages)
            return None


class UploadForm(DeliveryForm):
    """A file for any supplier, or for a project without one."""

    supplier = forms.ModelChoiceField(
        Supplier.objects.none(), label=_("Supplier"), required=False, help_text=_("The file changes its articles.")
    )
    project = forms.ModelChoiceField(
        Project.objects.none(), label=_("Project"), help_text=_("Its steps clean and check the rows.")
    )
    input_format = forms.ChoiceField(label=_("Input format"), required=False, help_text=_("How the file is read."))
    field_order = ["supplier", "goes_live_on"]

    def __init__(self, *args: Any, user: Any, **kwargs: Any) -> None:
        super().__init__(*args, user=user, **kwargs)
        formats = scoped(InputFormat.objects.filter(supplier_links=None), user, Ability.WORK)
        fields: dict[str, Any] = self.fields

        suppliers = fields["supplier"].queryset = scoped(Supplier.objects.all(), user, Ability.WORK)
        if has_suppliers := suppliers.exists():
            fields["supplier"].choices = [("", _("None: only convert the file")), *_choices(suppliers)]
            fields["project"].required = False
        else:
            del fields["supplier"], fields["goes_live_on"]
        projects = fields["project"].queryset = scoped(Project.objects.all(), user, Ability.WORK)
        self.project_count = projects.count()
        prompt = [("", _("Choose a project"))] if self.project_count > 1 or has_suppliers else []
        fields["project"].choices = prompt + _choices(projects)
        fields["input_format"].choices = [
            ("", _("Automatic: the first format that fits")),
            ("none", _("None: read it as a plain table")),
            *_choices(formats),
        ]

    def request(self) -> tuple[JobRequest, Organization]:
        self.sender, project = self.cleaned_data.get("supplier"), self.cleaned_data["project"]
        if self.sender:
            return super().request()
        if project is None:
            raise forms.ValidationError(_("Choose the supplier that sent the file, or a project."))
        if self.cleaned_data.get("goes_live_on"):
            raise forms.ValidationError(_("Only a supplier's file can go live on a later day."))
        run = ProjectRun(project=project.pk, input_format=format_choice(self.cleaned_data["input_format"]))
        return run, project.organization
