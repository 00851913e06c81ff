"""Splits a supplier's mapping around the merge, so that values are kept as supplied and never transformed twice."""

from __future__ import annotations

from collections.abc import Iterable

from transformations.expressions.column import parse_column_expression
from transformations.names import fold
from transformations.options.steps import FieldException, MappedField, MappingStep

NO_BRACES = str.maketrans("{}", "[]")
FROM_TEMPLATE = " (from a template)"


def part_name(field: str, part: str) -> str:
    return f"{field} ({part})".translate(NO_BRACES)


def from_template(field: str) -> str:
    """The name under which a value is kept that a template brought, and for which the supplier's files have none."""
    return f"{field}{FROM_TEMPLATE}".translate(NO_BRACES)


def with_template_fields(step: MappingStep, names: Iterable[str]) -> MappingStep:
    """Lets such values through the second part of a mapping. `names` are the fields that later steps check."""
    fields = {fold(field.name): field for field in step.fields}
    for name in names:
        left_out = MappedField.model_construct(name=name, source="PASS" if step.keep_unmapped else "")
        if (field := fields.get(fold(name), left_out)).source in ("", "''"):
            taken = FieldException.model_construct(with_columns=[from_template(name)], source=from_template(name))
            fields[fold(name)] = field.model_copy(update={"exceptions": [taken]})
    return step.model_copy(update={"fields": list(fields.values())})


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
            names = [part_name(field.name, part) for part in source.columns]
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
