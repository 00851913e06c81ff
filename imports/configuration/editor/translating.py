"""Shapes in the reader's language. Their English words come from keys and descriptions, so no call marks them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import replace
from functools import cache

from django.utils.translation import get_language, pgettext
from pydantic import BaseModel

from imports.configuration.editor.shapes import Option, Shape, shape_of

Translate = Callable[[str, str], str]  # takes a context and a text
ABOUT_NULL = re.compile(r"(?<=\.) null [^.]*\.$")  # the form has its own way to say that
WITH_ENTRIES = ("list", "map", "path")


def local_shape_of(model: type[BaseModel]) -> Shape:
    return _in_language(model, get_language())


@cache
def _in_language(model: type[BaseModel], language: str | None) -> Shape:
    return translated(shape_of(model), pgettext)


def translated(shape: Shape, translate: Translate) -> Shape:
    return replace(
        shape,
        choices=tuple((value, translate("choice", label)) for value, label in shape.choices),
        item=shape.item and translated(shape.item, translate),
        sides=tuple(translate("option", side) for side in shape.sides),
        variants=tuple(translated(variant, translate) for variant in shape.variants),
        title=translate("option", shape.title) if shape.title else "",
        help=shape.help and translate("help", shape.help),
        options=tuple(_translated_option(option, translate) for option in shape.options),
    )


def _translated_option(option: Option, translate: Translate) -> Option:
    return replace(
        option,
        label=translate("option", option.label),
        noun=translate("entry", option.noun) if option.shape.kind in WITH_ENTRIES else option.noun,
        help=option.help and translate("help", ABOUT_NULL.sub("", option.help)),
        shape=translated(option.shape, translate),
    )
