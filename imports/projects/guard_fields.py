"""The form field for guards: a table with a row for each."""

from decimal import Decimal
from itertools import zip_longest
from typing import Any

from django import forms
from django.forms.widgets import Script
from django.utils.safestring import mark_safe
from django.utils.translation import gettext as _

from imports.configuration.editor.outline import outline
from transformations.options.articles import Guard

PARTS = ("column", "rise_percent", "fall_percent")


class GuardsWidget(forms.Widget):
    template_name = "editor/guards.html"
    use_fieldset = True
    read_only = True  # has the admin call render() also for someone who may only read, who gets no id
    columns: list[str] = []

    class Media:
        js = [Script("projects/more-rows.js", type="module")]

    def value_from_datadict(self, data: Any, files: Any, name: str) -> list[dict[str, str]]:
        rows = zip_longest(*(data.getlist(f"{name}-{part}") for part in PARTS), fillvalue="")
        return [dict(zip(PARTS, row, strict=True)) for row in rows if any(cell.strip() for cell in row)]

    def value_omitted_from_data(self, data: Any, files: Any, name: str) -> bool:
        return f"{name}-column" not in data

    def render(self, name: str, value: Any, attrs: Any = None, renderer: Any = None) -> Any:
        if attrs:
            return super().render(name, value, attrs, renderer)
        return mark_safe("".join(outline(Guard, guard) for guard in value))

    def get_context(self, name: str, value: Any, attrs: dict[str, Any] | None) -> dict[str, Any]:
        guards: list[dict[str, Any]] = [*(value or []), {}]
        rows = [["" if row.get(part) is None else str(row[part]) for part in PARTS] for row in guards]
        return super().get_context(name, "", attrs) | {"rows": rows, "columns": self.columns}


class GuardsField(forms.Field):
    widget = GuardsWidget

    def to_python(self, value: Any) -> list[dict[str, Any]]:
        return [_guard(row) for row in value or []]


def _guard(row: dict[str, str]) -> dict[str, Any]:
    missing = {"required": _("Name the field that each guard watches.")}
    guard: dict[str, Any] = {"column": forms.CharField(error_messages=missing).clean(row["column"])}
    for part in PARTS[1:]:
        limit: Decimal | None = forms.DecimalField(required=False, min_value=0, max_digits=12).clean(row[part])
        if limit is not None:
            guard[part] = int(limit) if limit == int(limit) else float(limit)
    return guard
