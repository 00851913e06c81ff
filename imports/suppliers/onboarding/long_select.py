"""A select for a file's columns. Django renders a template for each option, which takes seconds for thousands."""

from collections.abc import Iterator
from html import escape
from typing import Any

from django import forms
from django.forms.utils import flatatt
from django.utils.html import format_html
from django.utils.safestring import SafeString


class LongSelect(forms.Select):
    def render(self, name: str, value: Any, attrs: dict[str, Any] | None = None, renderer: Any = None) -> SafeString:
        options = SafeString("".join(_options(self.choices, self.format_value(value))))
        attributes = flatatt(self.build_attrs(self.attrs, attrs))
        return format_html('<select name="{}"{}>{}</select>', name, attributes, options)


def _options(choices: Any, selected: Any) -> Iterator[str]:
    for value, label in choices:
        if isinstance(label, list | tuple):
            yield f'<optgroup label="{escape(str(value))}">{"".join(_options(label, selected))}</optgroup>'
        else:
            yield f'<option value="{escape(value)}"{" selected" * (value in selected)}>{escape(str(label))}</option>'
