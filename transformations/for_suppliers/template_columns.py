"""Which columns a supplier's template has, and how they take the place of those in the supplier's own files.

The articles are stored as supplied, and the supplier's steps run on them again with each update. So a template's
values are brought into the form that those steps expect, and never skip them.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any

from transformations.expressions.column import parse_column_expression
from transformations.expressions.parser import parse_expression
from transformations.names import Names, distinct, fold
from transformations.options.merging import from_template, part_name
from transformations.options.row_steps import ComputeStep, LookupStep
from transformations.options.steps import ExtractionStep, MappedField, MappingStep, NormalizationStep, NormalizedField
from transformations.options.transformations import Multiply, Transformation
from transformations.plan import Plan
from transformations.suggest.accept import as_source
from transformations.suggest.layout import LayoutField, layout_fields
from transformations.suggest.supplier_steps import quantity_name

Json = dict[str, Any]
FORMAT_NAME = "SDM template"
# A value that is already as the project wants it comes through these with its meaning.
TIDYING = ("capitalize", "trim_whitespaces", "pad", "round", "empty", "map_values", "strip_html")
EMPTY = "''"


@dataclass(frozen=True)
class TemplateColumn:
    heading: str
    stored_as: str
    is_required: bool
    checks: tuple[NormalizedField, ...] = ()
    is_as_in_own_files: bool = False  # the supplier's steps convert it in a way that cannot be undone
    factor: float = 1


class Template:
    """`plan` is the supplier's, with the project's outputs. `stored` names the columns that its articles came with."""

    def __init__(self, plan: Plan, stored: Sequence[str] = ()) -> None:
        assert plan.articles
        self.plan, self.mapping, self.key = plan, plan.own_mapping, plan.articles.key
        self.own_steps, self.shared_steps = plan.steps[: plan.articles.own_steps], plan.steps[plan.articles.own_steps :]
        self.wanted = {fold(each.name): each for each in self._layout()}
        self.computed = set(_computed(plan))
        self.keeps_others = self.mapping is None or self.mapping.keep_unmapped
        self.columns: list[TemplateColumn] = []
        self.unasked: list[Json] = []
        fields = self.mapping.fields if self.mapping else []
        self.quantities, mapped = {quantity_name(each.name) for each in fields}, Names(each.name for each in fields)
        for field in fields:
            self._add_mapped(field)
        others = {fold(name): name for name in stored if self.keeps_others and not self._is_stored(name)}
        for name in ({name: each.name for name, each in self.wanted.items()} | others).values():
            if not mapped.find(name) and (self.keeps_others or any(_normalized(plan.steps, name))):
                self._ask(name, name if self.keeps_others else from_template(name), name)

    def reading(self, sheet: str) -> Json:
        """What replaces parts of the supplier's plan for a filled-in template."""
        fields = [*map(_mapped, self.columns), *self.unasked]
        listed = [{"name": column.heading} for column in self.columns if column.is_required][:1]
        sparse_rows_are_articles = dict.fromkeys(("units_row", "headings", "totals"), "keep")
        sheets = [{"name": sheet, "columns": [*listed, None], "has_header": True, **sparse_rows_are_articles}]
        params = {"sheets": sheets, "similar_sheets": "ask"}
        choosing = {"fields": fields, "keep_unmapped": self.keeps_others}
        return {"formats": [{"name": FORMAT_NAME, "file_type": "excel", "params": params}], "template": choosing}

    def _layout(self) -> list[LayoutField]:
        steps = self.shared_steps if self.mapping else self.plan.steps
        return layout_fields(self.plan.model_copy(update={"steps": steps}), self.key)

    def _is_stored(self, name: str) -> bool:
        return bool(Names([*(each.stored_as for each in self.columns), *(e["name"] for e in self.unasked)]).find(name))

    def _add_mapped(self, field: MappedField) -> None:
        source = parse_column_expression("PASS" if field.source is None else field.source)
        if field.name in self.quantities:
            self.unasked.append({"name": field.name, "from": "'1'"})
        elif source.kind in ("text", "nothing"):
            if field.exceptions:  # a fixed value, or one that only another kind of file brings
                kept = [{"format": FORMAT_NAME}]
                self.unasked.append({"name": field.name, "from": field.source, "exceptions": kept})
            elif not any(source.texts) and any(_normalized(self.shared_steps, field.name)):
                self._ask(field.name, from_template(field.name), field.name)
        elif source.kind == "template" and not field.exceptions:
            parts = list(dict.fromkeys(part_name(field.name, part) for part in source.columns))
            if "".join(source.texts).strip() or len(parts) < len(source.columns):
                for part in dict.fromkeys(source.columns):
                    self._add(TemplateColumn(part, part_name(field.name, part), False, is_as_in_own_files=True))
            else:  # the parts are only strung together, so one of them can hold the whole
                self._ask(field.name, parts[0], source.columns[0])
                self.unasked += [{"name": part, "from": EMPTY} for part in parts[1:]]
        else:
            self._ask(field.name, field.name, next(iter(source.columns), field.name))

    def _ask(self, name: str, stored_as: str, own_name: str) -> None:
        if fold(name) in self.computed:
            self.unasked += [{"name": name, "from": EMPTY}] if self.mapping and stored_as == name else []
            return
        wanted = self.wanted.get(fold(name))
        is_required = bool(wanted and wanted.is_required)
        checks = tuple(_normalized(self.plan.steps, name))
        is_helper = not wanted and fold(name) in set(_read_by(self.own_steps))
        if is_helper or (factor := self._undoing(name, checks)) is None:
            self._add(TemplateColumn(self._in_own_files(own_name), stored_as, is_required, is_as_in_own_files=True))
        else:
            self._add(TemplateColumn(name, stored_as, is_required, checks, factor=factor))

    def _add(self, column: TemplateColumn) -> None:
        taken = Names(each.heading for each in self.columns)
        heading = distinct(taken.find(column.heading) or column.heading, taken.exact)
        self.columns.append(replace(column, heading=heading))

    def _undoing(self, name: str, checks: Sequence[NormalizedField]) -> float | None:
        """The factor that makes up for the supplier's steps. Any but a power of ten may be a discount."""
        product, options = Decimal(1), {fold(option) for check in checks for option in check.options}
        for step in self.own_steps:
            if isinstance(step, ComputeStep) and any(_converts(field, name) for field in step.fields):
                return None
            for change in _changes(step, name):
                if isinstance(change, Multiply):
                    product *= Decimal(str(change.factor))
                elif change.name not in TIDYING or _swaps(change, options):
                    return None
        return float(1 / product) if product > 0 and product.normalize().as_tuple().digits == (1,) else None

    def _in_own_files(self, name: str) -> str:
        """An input format may have renamed it."""
        for params in (each.params for each in self.plan.formats if self.plan.must_fit):
            for part in getattr(params, "sheets", [params]):
                for column in getattr(part, "columns", None) or ():
                    if getattr(column, "name", None) == name and (own := getattr(column, "value_from", None)):
                        return str(own)
        return name


def _mapped(column: TemplateColumn) -> Json:
    field = {"name": column.stored_as, "from": as_source(column.heading), "required": column.is_required}
    return field if column.factor == 1 else field | {"transformations": [{"name": "multiply", "factor": column.factor}]}


def _normalized(steps: Sequence[Any], name: str) -> Iterator[NormalizedField]:
    for step in (step for step in steps if isinstance(step, NormalizationStep)):
        yield from (field for field in step.fields if fold(field.name) == fold(name))


def _changes(step: Any, name: str) -> Iterator[Transformation]:
    if isinstance(step, MappingStep | NormalizationStep):
        yield from step.transformations
        yield from (
            change for field in step.fields if fold(field.name) == fold(name) for change in field.transformations
        )


def _swaps(change: Any, options: set[str]) -> bool:
    """Whether one of the project's own values means something else in this supplier's files."""
    pairs = change.values.items() if change.name == "map_values" else ()
    return any(fold(old) in options and fold(old) != fold(new) for old, new in pairs)


def _converts(field: Any, name: str) -> bool:
    if fold(field.name) != fold(name) or field.only_empty:
        return False
    tree = parse_expression(field.expression)
    operands = [each.value for each in tree.children]
    return (tree.kind, tree.value, operands) != ("product", "/", [field.name, quantity_name(field.name)])


def _read_by(steps: Sequence[Any]) -> Iterator[str]:
    for step in steps:
        if isinstance(step, ComputeStep):
            yield from (fold(name) for each in step.fields for name in parse_expression(each.expression).column_names())
        elif isinstance(step, LookupStep):
            yield from map(fold, step.on)


def _computed(plan: Plan) -> Iterator[str]:
    """The folded names of the fields that a step makes without reading what the supplier had there."""
    read: set[str] = set()
    for step in plan.steps:
        if isinstance(step, ComputeStep):
            for field in step.fields:
                read.update(map(fold, parse_expression(field.expression).column_names()))
                yield from () if field.only_empty else {fold(field.name)} - read
        elif isinstance(step, LookupStep):
            read.update(map(fold, step.on))
            yield from map(fold, step.take)
        elif isinstance(step, ExtractionStep):
            read.update(fold(field.source) for field in step.fields)
            yield from (fold(field.name) for field in step.fields)
        elif step.type == "variants":
            yield fold(step.name)
