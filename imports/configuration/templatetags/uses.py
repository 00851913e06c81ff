"""Shows what relies on the rows that are about to be deleted."""

from typing import Any

from django import template
from django.contrib.admin.templatetags.admin_urls import admin_urlname
from django.db.models import Model
from django.urls import NoReverseMatch, reverse

from imports.configuration.uses import SHOWN, uses

register = template.Library()


@register.inclusion_tag("admin/history/uses.html")
def uses_of(going: Any) -> dict[str, Any]:
    found = [
        {"row": row, "consequence": use.consequence, "shown": use.first_rows(), "more": max(count - SHOWN, 0)}
        for row in ([going] if isinstance(going, Model) else going)
        for use in uses(row)
        if (count := use.count())
    ]
    return {"uses": found}


@register.filter
def page_of(row: Any) -> str:
    try:
        return reverse(admin_urlname(row._meta, "change"), args=[row.pk])  # type: ignore[arg-type]
    except (AttributeError, NoReverseMatch):
        return ""
