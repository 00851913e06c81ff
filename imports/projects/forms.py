"""The forms for projects and their steps."""

from typing import Any

from django import forms
from django.forms.widgets import Script
from django.urls import reverse_lazy
from django.utils.text import format_lazy
from django.utils.translation import gettext_lazy as _

from imports.configuration.editor.fields import ConfigField, ConfigFormMixin
from imports.configuration.ownership import check_same_organization
from imports.configuration.steps import steps_of
from imports.masterdata.forms import NamesField
from imports.projects.guard_fields import GuardsField
from imports.projects.models import Project, Step
from transformations.suggest.layout import field_names

GUARDS_HELP = _("A change beyond a limit waits for a person. Without limits, every change of that field does.")


class ProjectForm(forms.ModelForm):
    key = NamesField(
        label=_("Key"),
        required=False,
        widget=forms.Textarea({"rows": 2, "cols": 30}),
        help_text=_("The field that identifies an article of a supplier, such as sku. Several go on a line each."),
    )
    guards = GuardsField(label=_("Guards"), required=False, help_text=GUARDS_HELP)

    class Meta:
        model = Project
        fields = ["name", "organization", "output_formats", "key", "guards"]
        widgets = {"output_formats": forms.CheckboxSelectMultiple}
        help_texts = {
            "output_formats": format_lazy(
                _(
                    "Jobs offer CSV and Excel. For other files, "
                    '<a id="add-output-format" href="{url}" target="_blank">add an output format</a> in a new tab '
                    "and tick it here."
                ),
                url=reverse_lazy("admin:files_outputformat_add"),
            )
        }

    class Media:
        js = [Script("projects/outputs.js", type="module")]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if "guards" in self.fields:  # someone who may only read gets no fields
            self.fields["guards"].widget.columns = field_names(steps_of(self.instance))

    def clean(self) -> dict[str, Any]:
        super().clean()
        if organization := self.cleaned_data.get("organization"):
            check_same_organization(organization.pk, "output_formats", *self.cleaned_data.get("output_formats", []))
        return self.cleaned_data


class StepForm(ConfigFormMixin, forms.ModelForm):
    params = ConfigField(Step.option_models, Step.type_field, label=_("Options"))
    position = forms.IntegerField(
        label=_("Position"), min_value=0, max_value=10_000, required=False, widget=forms.HiddenInput
    )

    class Meta:
        model = Step
        fields = ["type", "params", "position"]
        help_texts = {
            "type": _(
                "Mapping chooses and renames columns. Normalization cleans and checks values. Extraction "
                "takes columns out of free text. Compute calculates. Filter and Deduplicate remove rows. "
                "Lookup reads a list. "
                "Variants groups articles under a parent. Classification proposes categories."
            )
        }

    def clean_position(self) -> int:
        """The page's script fills it in. Without the script, steps keep the order of their forms."""
        position = self.cleaned_data["position"]
        return int(str(self.prefix).rpartition("-")[2]) if position is None else position
