"""The forms for input and output formats, and the field for a supplier's file."""

from django import forms
from django.utils.translation import gettext as _
from django.utils.translation import gettext_lazy

from imports.configuration.editor.fields import ConfigField, ConfigFormMixin
from imports.files.limits import configured_limits
from imports.files.models import InputFormat, OutputFormat
from transformations.limits import in_bytes


class InputFormatForm(ConfigFormMixin, forms.ModelForm):
    params = ConfigField(InputFormat.option_models, InputFormat.type_field, label=gettext_lazy("Options"))

    class Meta:
        model = InputFormat
        fields = ["name", "organization", "file_type", "params"]


class OutputFormatForm(ConfigFormMixin, forms.ModelForm):
    params = ConfigField(OutputFormat.option_models, OutputFormat.type_field, label=gettext_lazy("Options"))

    class Meta:
        model = OutputFormat
        fields = ["name", "organization", "file_type", "params"]


def file_field() -> forms.FileField:
    """An empty file becomes a job like any other, and fails there with its reason."""
    limit = configured_limits().file_bytes
    widget = forms.FileInput({"data-max-bytes": limit})
    return forms.FileField(
        label=_("File"),
        allow_empty_file=True,
        widget=widget,
        help_text=_("Excel, CSV, XML, JSON or ZIP, up to {limit}.").format(limit=in_bytes(limit)),
    )
