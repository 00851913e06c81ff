"""A standard's second set of tags, such as ONIX's short ones. A format names them, and its paths then serve both."""

from __future__ import annotations

import re
from collections.abc import Sequence

from transformations.options.xml_formats import XmlColumn, XmlParams, XmlSource

# Quoted values and attributes match too, so that the words in them are passed over.
WORD = re.compile(r"""'[^']*'|"[^"]*"|@?[\w.-]+""")


def for_document(params: XmlParams, top: str) -> XmlParams:
    """`top` is the document element, whose tag tells which set the file uses."""
    if top not in params.short_tags.values():
        return params

    def short(text: str | None) -> str | None:
        return text and WORD.sub(lambda word: params.short_tags.get(word[0], word[0]), text)

    def path(tags: Sequence[str | None] | None) -> list[str | None] | None:
        return None if tags is None else [short(tag) for tag in tags]

    def column(own: XmlColumn) -> XmlColumn:
        paths = {key: path(getattr(own, key)) for key in ("path", "name_from", "value_from")}
        return own.model_copy(update={**paths, "otherwise": list(map(path, own.otherwise)), "per": short(own.per)})

    def source(own: XmlSource) -> XmlSource:
        paths = {key: list(map(path, getattr(own, key))) for key in ("root_paths", "exclude")}
        return own.model_copy(update={**paths, "columns": [each and column(each) for each in own.columns]})

    return params.model_copy(update={"sources": list(map(source, params.sources))})
