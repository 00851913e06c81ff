"""The widgets: tabs around a JSON text, and the django-jsonform editor in the first tab."""

from __future__ import annotations

import json
from collections.abc import Mapping, Sequence
from dataclasses import asdict
from functools import cache
from typing import Any

from django import forms
from django.forms.widgets import Script
from django.utils.translation import get_language
from django_jsonform.widgets import JSONFormWidget
from pydantic import BaseModel

from imports.configuration.editor.outline import outline
from imports.configuration.editor.translating import local_shape_of
from transformations.messages.errors import Problem

STYLES = {"all": ["editor/editor.css"]}
# The library's own start-up script and stylesheet are left out: ours take their place.
LIBRARY_SCRIPTS = [path for path in JSONFormWidget(schema={}).media._js if not path.endswith("/index.js")]


class JsonTabsWidget(forms.Textarea):
    """Form and Raw JSON tabs. A subclass fills the Form tab: see json-tabs.js."""

    template_name = "editor/tabs.html"
    element = "json-tabs"
    problems: Sequence[Problem] = ()

    class Media:
        css = STYLES

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__({"spellcheck": "false", **(attrs or {})})

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        problems = json.dumps([asdict(problem) for problem in self.problems])
        return super().get_context(name, value, attrs) | {"element": self.element, "problems": problems}


class ConfigWidget(JsonTabsWidget):
    template_name = "editor/config.html"
    element = "config-editor"
    read_only = True  # has the admin call render() also for someone who may only read, with the saved value
    saved_type = ""

    class Media:
        css = {"all": ["editor/form.css"]}
        js = [*LIBRARY_SCRIPTS, Script("editor/config-editor.js", type="module")]

    def __init__(self, models: Mapping[str, type[BaseModel]], type_field: str) -> None:
        super().__init__()
        self.models = models
        self.type_field = type_field

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        if isinstance(value, dict):  # a form's own value is text
            return outline(self.models[self.saved_type], value) if self.saved_type in self.models else ""
        return super().render(name, value, attrs, renderer)

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        shapes = _shapes_json(tuple(self.models.items()), get_language())
        return super().get_context(name, value, attrs) | {"shapes": shapes, "type_field": self.type_field}


@cache
def _shapes_json(models: tuple[tuple[str, type[BaseModel]], ...], language: str | None) -> str:
    def without_blanks(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        return {key: value for key, value in pairs if value and key != "bounds"}

    shapes = {name: asdict(local_shape_of(model), dict_factory=without_blanks) for name, model in models}
    return json.dumps(shapes, separators=(",", ":"))
