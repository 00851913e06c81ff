"""The form of a list's Configuration page."""

import json
from typing import Any

from django import forms
from django.forms.widgets import Script
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.configuration.editor.fields import ConfigFormMixin, JsonTextField
from imports.configuration.editor.widgets import JsonTabsWidget
from imports.masterdata.models import MasterDataList
from transformations.masterdata.schemas import Schema


class TransformerWidget(JsonTabsWidget):
    template_name = "editor/transformer.html"
    element = "transformer-editor"
    schema: Schema

    class Media:
        js = [Script("masterdata/configuration.js", type="module")]

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        schema = json.dumps({"starred": self.schema.always_shown, "columns": self.schema.columns})
        return super().get_context(name, value, attrs) | {"schema": schema}


class NamesField(forms.Field):
    """Column names, one on each line."""

    def to_python(self, value: Any) -> list[str]:
        return [name.strip() for name in forms.CharField(required=False).clean(value).splitlines() if name.strip()]

    def prepare_value(self, value: Any) -> str:
        return "\n".join(value) if isinstance(value, list) else value


class ConfigurationForm(ConfigFormMixin, forms.ModelForm):
    config = JsonTextField(
        widget=TransformerWidget({"aria-label": gettext_lazy("Configuration as JSON")}),
        label=gettext_lazy("Configuration"),
    )
    key = forms.MultipleChoiceField(
        label=gettext_lazy("Key"),
        widget=forms.CheckboxSelectMultiple,
        error_messages={"required": gettext_lazy("Choose at least one column that identifies a record.")},
    )

    class Meta:
        model = MasterDataList
        fields = ["name", "config", "mode", "key", "hold_percent"]
        widgets = {"hold_percent": forms.NumberInput({"max": 100})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        fields: dict[str, Any] = self.fields
        if "config" in fields:  # someone who may only read gets no fields
            fields["config"].widget.schema = schema = self.instance.schema
            fields["key"].choices = [(name, name) for name in schema.columns]
            if not schema.columns:
                fields["key"] = NamesField(
                    label=_("Key"), required=False, widget=forms.Textarea({"rows": 2, "aria-label": _("Key")})
                )
            self.initial["key"] = self.instance.rules["key"]

    def clean_name(self) -> str:
        """Django checks a unique pair only if both of its fields are in the form."""
        name = self.cleaned_data["name"]
        others = MasterDataList.objects.filter(organization_id=self.instance.organization_id, name=name)
        if others.exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("Another list has this name."))
        return name

    def clean_key(self) -> list[str]:
        """An untouched key stays as it was stored, so that saving alone is no change of configuration."""
        key = self.cleaned_data["key"]
        return self.instance.key if set(key) == set(self.instance.rules["key"]) else key
