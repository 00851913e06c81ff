"""Splits a supplier's mapping around the merge, so that values are kept as supplied and never transformed twice."""

from __future__ import annotations

from transformations.expressions.column import parse_column_expression
from transformations.options.steps import MappedField, MappingStep


def split_mapping(step: MappingStep) -> tuple[MappingStep, MappingStep]:
    """The part that chooses among one file's columns, and the part that works on an article's merged values."""
    choosing, changing = [], []
    for field in step.fields:
        source = parse_column_expression(field.source or "")
        later = MappedField.model_construct(name=field.name, source="PASS", transformations=field.transformations)
        if field.exceptions or field.source is None or source.kind in ("column", "pass"):
            choosing.append(field.model_copy(update={"transformations": []}))
        elif source.kind == "template":
            # An update may bring only one of the parts.
            names = [f"{field.name} ({part})".translate(NO_BRACES) for part in source.columns]
            choosing += [
                MappedField.model_construct(name=name, source=part, required=field.required)
                for name, part in dict(zip(names, source.columns, strict=True)).items()
            ]
            template = "".join(f"{text}{{{name}}}" for text, name in zip(source.texts, names, strict=False))
            later = later.model_copy(update={"source": template + source.texts[-1]})
        else:
            later = field
        changing.append(later)
    return (
        step.model_copy(update={"fields": choosing, "transformations": []}),
        step.model_copy(update={"fields": changing}),
    )


NO_BRACES = str.maketrans("{}", "[]")
