"""`{% pager page "Rows" %}`: where a page stands in a long table, and the way to the others."""

from typing import Any

from django import template
from django.core.paginator import Page

register = template.Library()


@register.inclusion_tag("admin/pager.html", takes_context=True)
def pager(context: template.RequestContext, page: Page, noun: str, name: str = "page") -> dict[str, Any]:
    """`name` is the page's parameter in the address, and the id to scroll to. This is a form, so not for use in one."""
    others = context.request.GET.copy()
    others.pop(name, None)
    start = f"?{others.urlencode()}&{name}=" if others else f"?{name}="
    return {"page": page, "noun": noun, "name": name, "others": others.items(), "start": start}
