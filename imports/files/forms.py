"""The forms for input and output formats."""

from django import forms

from imports.configuration.editor.fields import ConfigField, ConfigFormMixin
from imports.files.models import InputFormat, OutputFormat


class InputFormatForm(ConfigFormMixin, forms.ModelForm):
    params = ConfigField(InputFormat.option_models, InputFormat.type_field, label="Options")

    class Meta:
        model = InputFormat
        fields = ["name", "organization", "file_type", "params"]


class OutputFormatForm(ConfigFormMixin, forms.ModelForm):
    params = ConfigField(OutputFormat.option_models, OutputFormat.type_field, label="Options")

    class Meta:
        model = OutputFormat
        fields = ["name", "organization", "file_type", "params"]
