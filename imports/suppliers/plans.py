"""The one place where a supplier and its project become a plan."""

from typing import Any

from django.core.exceptions import ValidationError
from django.utils.translation import gettext as _

from imports.configuration.steps import steps_of
from imports.projects.plans import FormatChoice
from imports.suppliers.models import Supplier

Json = dict[str, Any]


def plan_for(supplier: Supplier, input_format: FormatChoice = "automatic") -> Json:
    """It has no outputs: those are written from the live articles, in which no held change is."""
    project, own = supplier.project, steps_of(supplier)
    if not project.key:
        text = _("The project “{name}” has no key yet. Choose the fields that identify an article there first.")
        raise ValidationError(text.format(name=project))
    formats = [each for each in supplier.tried_formats() if input_format in ("automatic", each.pk)]
    if input_format != "automatic" and not formats:
        raise ValidationError({"input_format": _("This supplier's files cannot be read with that input format.")})
    in_formats = supplier.has_formats_to_itself()
    return {
        "formats": [each.as_json() for each in formats],
        "must_fit": bool(supplier.formats) or input_format != "automatic",
        "steps": own + steps_of(project),
        "articles": {"key": project.key, "guards": supplier.all_guards, "mode": supplier.mode, "own_steps": len(own)},
        "answers": [each for each in supplier.answers if each.get("scope") == "field" or not in_formats],
    }
