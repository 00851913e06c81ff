"""Writes docs/options.md from the options' declarations: `python -m sdm.reference`. No Django."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel

from imports.configuration.editor.shapes import Option, Shape, shape_of
from transformations.masterdata.options import TransformerConfig
from transformations.options.file_types import FILE_TYPES
from transformations.options.outputs import CsvOutput, DataOutput, XlsxOutput
from transformations.options.steps import STEP_TYPES

PAGE = Path(__file__).resolve().parent.parent / "docs" / "options.md"
ROOTS: list[tuple[str, type[BaseModel]]] = [
    *((f"{each.label} input format", each.params) for each in FILE_TYPES.values()),
    *((f"{name.capitalize()} step", model) for name, model in STEP_TYPES.items()),
    ("CSV output", CsvOutput),
    ("Excel output", XlsxOutput),
    ("JSON Lines and Parquet output", DataOutput),
    ("Transformer Configuration", TransformerConfig),
]
# Its page has a form of its own, with other labels than the editor would give.
WITHOUT_LABELS = "Transformer Configuration"
INTRODUCTION = """\
# Options

Every key that a configuration can hold, with its label in the [editor](reference/admin.md#the-editor).
Any other key is refused.
`python -m sdm.reference` writes this page from the declarations in `transformations/options/`; make changes there.
"""
KIND_NAMES = {
    "text": "text",
    "integer": "whole number",
    "number": "number",
    "boolean": "`true` or `false`",
    "path": "list of tags",
    "json": "JSON",
}
# What in a description is to be typed as it stands; Markdown would swallow or restyle some of it.
LITERAL = re.compile(r"\S*[\\\[{@%<_*]\S*[^\s.,;:]")


class Reference:
    """The page. Each object is described once, under the first root that uses it."""

    def __init__(self, roots: Sequence[tuple[str, type[BaseModel]]]) -> None:
        self.roots = [(title, shape_of(model)) for title, model in roots]
        self.headings = {shape.model: title for title, shape in self.roots}
        self.waiting: list[tuple[str, Shape]] = []
        self.has_labels = True

    def markdown(self) -> str:
        contents = "\n".join(f"- {_link(title)}" for title, _ in self.roots)
        return "\n\n".join([INTRODUCTION.strip(), contents, *self._sections()]) + "\n"

    def _sections(self) -> Iterator[str]:
        for title, root in self.roots:
            yield f"## {title}"
            self.has_labels = title != WITHOUT_LABELS
            yield from self._table(root)
            while self.waiting:
                heading, shape = self.waiting.pop(0)
                yield f"### {heading}"
                yield from self._variants(heading, shape) if shape.variants else self._described(shape)

    def _variants(self, heading: str, shape: Shape) -> Iterator[str]:
        for variant in shape.variants:
            yield f"#### {heading}: {variant.title}"
            yield from self._described(variant)

    def _described(self, record: Shape) -> Iterator[str]:
        if record.help:
            yield _prose(record.help)
        yield from self._table(record)

    def _table(self, record: Shape) -> Iterator[str]:
        if record.tag:
            yield 'Written with `"{}": "{}"`.'.format(*record.tag)
        if record.options:
            rows: list[tuple[str, ...]] = [("Key", "In the form", "Value", "Default", "Meaning"), ("---",) * 5]
            rows += [self._row(option) for option in record.options]
            rows = rows if self.has_labels else [(row[0], *row[2:]) for row in rows]
            yield "\n".join("| " + " | ".join(cell.replace("|", r"\|") for cell in row) + " |" for row in rows)

    def _row(self, option: Option) -> tuple[str, str, str, str, str]:
        unset = option.default in (None, "null")
        default = "required" if option.required else "unset" if unset else f"`{option.default}`"
        return f"`{option.key}`", option.label, self._value(option.shape, option), default, _prose(option.help)

    def _value(self, shape: Shape, option: Option) -> str:
        if shape.item:
            item = self._value(shape.item, option) + (" or `null`" if shape.item.nullable else "")
            return f"list of: {item}" if shape.kind == "list" else f"object of: {item}"
        if shape.choices:
            return ", ".join(f'`"{value}"`' for value, _ in shape.choices)
        if shape.kind in ("record", "variants"):
            return _link(self._heading(shape, option))
        lowest, highest = shape.bounds
        limits = [f"{word} {bound:,}" for word, bound in (("from", lowest), ("up to", highest)) if bound is not None]
        return " ".join([KIND_NAMES[shape.kind], *limits])

    def _heading(self, shape: Shape, option: Option) -> str:
        identity = shape.model or " ".join(variant.model for variant in shape.variants)
        if identity not in self.headings:
            words = re.sub(r"\B(?=[A-Z])", " ", shape.model) or option.noun
            self.headings[identity] = words.capitalize().replace("Xml", "XML")
            self.waiting.append((self.headings[identity], shape))
        return self.headings[identity]


def _link(heading: str) -> str:
    return f"[{heading}](#{heading.lower().replace(' ', '-')})"


def _prose(description: str) -> str:
    return LITERAL.sub(r"`\g<0>`", " ".join(description.split()))


if __name__ == "__main__":
    PAGE.write_text(Reference(ROOTS).markdown(), encoding="utf-8")
