"""Turns a project with its format into a supplier. The project and the format stay as they are."""

from collections.abc import Sequence
from typing import Any

from django import forms
from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.configuration.history.documents import save_checked
from imports.configuration.history.steps import write_steps
from imports.configuration.steps import steps_of
from imports.files.models import InputFormat
from imports.jobs.intake import submit
from imports.jobs.models import Job, Status
from imports.masterdata.choices import Choice
from imports.projects.history import PROJECTS
from imports.projects.layouts.creating import free_name
from imports.projects.models import Project
from imports.projects.runs import ProjectRun
from imports.suppliers.deliveries import SupplierDelivery
from imports.suppliers.models import Supplier
from imports.suppliers.onboarding.format_copies import copy_for
from imports.suppliers.onboarding.start_forms import check_name_is_free
from transformations.suggest.layout import field_names
from transformations.suggest.new_layouts import meaning_of, usual_guards

# Higher apps add their models whose rows name both a project and a supplier, and are to be copied.
ABOUT_ARTICLES: list[Any] = []


class FromProjectForm(forms.Form):
    name = forms.CharField(label=gettext_lazy("Name of the supplier"), max_length=200)
    input_format: Any = forms.ModelChoiceField(
        None,
        label=gettext_lazy("Input format"),
        required=False,
        empty_label=gettext_lazy("None of its own"),
        help_text=gettext_lazy("The supplier gets a copy of it."),
    )
    layout = forms.TypedChoiceField(
        label=gettext_lazy("Its articles go into"),
        coerce=int,
        help_text=gettext_lazy("In a project that exists, the steps must already give the fields of that project."),
    )
    key = forms.CharField(
        label=gettext_lazy("Key"),
        required=False,
        help_text=gettext_lazy("For a new project: the field that identifies an article."),
    )

    def __init__(self, *args: Any, project: Project, user: Any) -> None:
        super().__init__(*args)
        self.label_suffix = ""
        self.project, self.user, self.steps = project, user, steps_of(project)
        owned, fields = {"organization": project.organization_id}, dict[str, Any](self.fields)
        fields["input_format"].queryset = formats = InputFormat.objects.filter(**owned, supplier_links=None)
        self.layouts = {each.pk: each for each in Project.objects.filter(**owned).exclude(pk=project.pk) if each.key}
        fields["layout"].choices = [(0, _("A new project, with the same fields")), *self.layouts.items()]
        finished = Job.objects.filter(project=project, kind=ProjectRun.kind, status__in=[Status.DONE, Status.REVIEW])
        self.last = finished.order_by("-pk").first()
        keys = [name for name in field_names(self.steps) if meaning_of(name) in ("sku", "id", "reference")]
        self.initial = {
            "name": project.name,
            "input_format": formats.filter(name=self.last.report.get("format")).first() if self.last else None,
            "key": next(iter(project.key or keys), ""),
        }

    def save(self) -> Job | Supplier | None:
        """The delivery of the project's last file, or the supplier if there is none."""
        if not self.is_valid():
            return None
        try:
            with transaction.atomic():
                supplier = self._supplier(self.cleaned_data)
                if self.last is None:
                    return supplier
                return submit(
                    SupplierDelivery(supplier=supplier.pk), self.last.uploads, supplier.organization, self.user
                )
        except forms.ValidationError as error:
            self.add_error(None, error.messages)
            return None

    def _supplier(self, chosen: dict[str, Any]) -> Supplier:
        check_name_is_free(self.project.organization_id, chosen["name"])
        layout, own = self.layouts.get(chosen["layout"]), self.steps
        if layout is None:
            # The steps up to the last mapping are about this supplier's columns, and the others about the fields.
            split = max((n for n, step in enumerate(own, 1) if step["type"] == "mapping"), default=0)
            layout, own = self._new_layout(own[split:], chosen["key"]), own[:split]
        supplier = Supplier(organization=self.project.organization, name=chosen["name"], project=layout)
        save_checked(supplier)
        write_steps(supplier, {"steps": own})
        if chosen["input_format"]:
            supplier.set_formats([copy_for(supplier, chosen["input_format"])])
        self._copy_decisions(supplier)
        return supplier

    def _copy_decisions(self, supplier: Supplier) -> None:
        """What people chose for unknown values, and the categories that articles were given. The oldest go first."""
        owners: dict[Any, Project | None] = {Choice: None, **dict.fromkeys(ABOUT_ARTICLES, supplier.project)}
        for model, project in owners.items():
            for row in model.objects.filter(project=self.project, supplier=None).order_by("pk"):
                row.pk, row.supplier, row.project = None, supplier, project
                row.save(force_insert=True)

    def _new_layout(self, steps: Sequence[dict[str, Any]], key: str) -> Project:
        if not key:
            raise forms.ValidationError(_("Name the field that identifies an article."))
        layout = Project(organization_id=self.project.organization_id)
        fields = {each["name"]: each for step in self.steps for each in step.get("fields", [])}
        document = PROJECTS.of(self.project) | {"steps": list(steps), "key": self.project.key or [key]}
        document["key"] = document["key"] if key == document["key"][0] else [key]
        document["name"] = free_name(Project, layout.organization_id, _("Articles"))
        PROJECTS.save(layout, document | {"guards": self.project.guards or usual_guards(list(fields.values()))})
        return layout
