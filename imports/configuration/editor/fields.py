"""The form field for a JSON configuration, and the mixin that shows its problems in the editor."""

from __future__ import annotations

import json
import re
from collections.abc import Mapping
from typing import Any

from django import forms
from django.utils.translation import gettext as _
from pydantic import BaseModel

from imports.configuration.configured import ProblemError
from imports.configuration.editor.shapes import shape_of
from imports.configuration.editor.widgets import ConfigWidget, JsonTabsWidget
from transformations.messages.errors import ConfigError
from transformations.options.parsing import parse_json

ESCAPED_NUL = re.compile(r"(?<!\\)(\\\\)*\\u0000")


class JsonTextField(forms.Field):
    """JSON as text. What was sent comes back letter for letter if the form has errors; blank means {}."""

    def __init__(self, **kwargs: Any) -> None:
        # {} is a whole configuration where every option has a default, but Django takes it for a missing value.
        kwargs["required"] = False
        super().__init__(**kwargs)

    def to_python(self, value: Any) -> Any:
        if not isinstance(value, str):
            return {} if value is None else value
        try:
            data = parse_json(value) if value.strip() else {}
        except ConfigError as error:
            raise forms.ValidationError(str(error), code="invalid") from None
        if not isinstance(data, dict):
            raise forms.ValidationError(_("This must be one object, in curly braces."), code="invalid")
        if ESCAPED_NUL.search(value):
            raise forms.ValidationError(_("The character \\u0000 (NUL) cannot be stored. Remove it."), code="invalid")
        return data

    def prepare_value(self, value: Any) -> str:
        return value if isinstance(value, str) else json.dumps(self.to_python(value), indent=2, ensure_ascii=False)

    def has_changed(self, initial: Any, data: Any) -> bool:
        try:
            # Compared as text, because to Python 2 equals 2.0 and 1 equals true.
            before, after = (json.dumps(self.to_python(value), sort_keys=True) for value in (initial, data))
        except forms.ValidationError:
            return True
        return not self.disabled and before != after


class ConfigField(JsonTextField):
    """The options of whichever of `models` is chosen in the same form's field `type_field`."""

    widget: ConfigWidget

    def __init__(self, models: Mapping[str, type[BaseModel]], type_field: str, **kwargs: Any) -> None:
        super().__init__(widget=ConfigWidget(models, type_field), **kwargs)
        self.models = models
        self.type_field = type_field

    def without_tag(self, data: dict[str, Any], type_name: Any) -> dict[str, Any]:
        """The type field already says it."""
        tag = shape_of(self.models[type_name]).tag if type_name in self.models else None
        return {key: value for key, value in data.items() if (key, value) != tag}


class ConfigFormMixin(forms.BaseForm):
    """Put it before ModelForm. The model checks the options, and each editor shows the problems beside its controls."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        for field in self.fields.values():
            if isinstance(field, ConfigField):
                field.widget.saved_type = getattr(getattr(self, "instance", None), field.type_field, "")

    def clean(self) -> dict[str, Any] | None:
        data = self.cleaned_data
        for name, field in self.fields.items():
            if isinstance(field, ConfigField) and name in data:
                data[name] = field.without_tag(data[name], data.get(field.type_field))
        return super().clean()

    def full_clean(self) -> None:
        super().full_clean()
        for name, errors in self.errors.as_data().items():
            if name in self.fields and isinstance(widget := self.fields[name].widget, JsonTabsWidget):
                widget.problems = [error.in_form for error in errors if isinstance(error, ProblemError)]
