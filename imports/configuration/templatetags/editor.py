"""Configuration in the form's words, for templates."""

import json
from typing import Any

from django import template
from django.utils.translation import pgettext

from imports.configuration.editor import outline, wording
from imports.configuration.editor.translating import local_shape_of
from transformations.masterdata.options import TransformerConfig
from transformations.options.reading import Reading

register = template.Library()


@register.filter
def answer_in_words(answer: dict[str, Any]) -> str:
    value = answer["value"]
    chosen = pgettext("choice", wording.choice(value)) if isinstance(value, str) else outline.as_text(value)
    where = f" ({answer['part']})" if answer["part"] else ""
    return f"{pgettext('option', wording.label('', answer['option']))}{where}: {chosen}"


@register.simple_tag
def reading_options() -> str:
    """For a list's editor, as JSON: the label and the choices of each option that an answer can set."""
    yes_or_no = ((True, outline.as_text(True)), (False, outline.as_text(False)))
    options = local_shape_of(Reading).options
    return json.dumps({each.key: {"label": each.label, "choices": each.shape.choices or yes_or_no} for each in options})


@register.filter
def list_outline(config: dict[str, Any]) -> str:
    return outline.outline(TransformerConfig, config)
