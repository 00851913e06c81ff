"""What needs a person, on the pages of suppliers, projects and lists."""

from typing import Any

from django import template

from imports.suppliers.admin.attention import tasks_of
from imports.suppliers.admin.recomputing import outdated
from imports.suppliers.freshness import Remedy
from imports.suppliers.models import Supplier

register = template.Library()


@register.inclusion_tag("admin/suppliers/guards/what_waits.html")
def what_waits(supplier: Supplier) -> dict[str, Any]:
    return {"tasks": tasks_of([supplier]).get(supplier.pk, [])}


@register.inclusion_tag("admin/suppliers/guards/out_of_date.html", takes_context=True)
def out_of_date(context: template.RequestContext, kind: str, subject: Any) -> dict[str, Any]:
    """Only managers are told. `kind` is "supplier", "project" or "list"."""
    found = outdated(context.request.user, subject) if subject and subject.pk else []
    needs_file = all(remedy == Remedy.DELIVER for _supplier, remedy in found)
    return {"kind": kind, "subject": subject, "count": len(found), "needs_file": needs_file}
