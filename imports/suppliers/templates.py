"""A supplier's template: the columns that it has today, and the plan that reads a filled-in one."""

from typing import Any

from imports.configuration.configured import checking
from imports.suppliers.models import Supplier
from imports.suppliers.plans import plan_for
from transformations import Plan
from transformations.for_suppliers.template_columns import Template
from transformations.table.parquet import StoredTable
from transformations.table.supplied import VALUE

OF_TEMPLATE = "SDM template: "  # in front of the `part` of a kept answer


def template_of(supplier: Supplier) -> Template:
    """Raises ValidationError if the supplier cannot deliver yet."""
    outputs = [output.as_json() for output in supplier.project.output_formats.all()]
    with checking("steps"):
        plan = Plan.parse(plan_for(supplier) | {"outputs": outputs})
    return Template(plan, _stored_columns(supplier))


def plan_for_template(supplier: Supplier, sheet: str) -> dict[str, Any]:
    """Its steps are those of any delivery, so the articles stay up to date with them."""
    plan = plan_for(supplier)
    answers = [each for each in plan["answers"] if each.get("scope") == "field"]  # the others are about its own files
    kept = (each for each in supplier.answers if each.get("part", "").startswith(OF_TEMPLATE))
    answers += [each | {"part": each["part"].removeprefix(OF_TEMPLATE)} for each in kept]
    return plan | template_of(supplier).reading(sheet) | {"must_fit": True, "answers": answers}


def _stored_columns(supplier: Supplier) -> list[str]:
    if supplier.live is None:
        return []
    with supplier.live.open("supplied") as file:
        return [name.removeprefix(VALUE) for name in StoredTable(file).columns if name.startswith(VALUE)]
