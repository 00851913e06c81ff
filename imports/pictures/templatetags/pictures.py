"""Shows the delivered pictures in a cell."""

from django import template
from django.urls import reverse
from django.utils.html import format_html, format_html_join

from transformations.table.pictures import PATH

register = template.Library()
THUMBNAIL = '<img class="sdm-thumbnail" src="{0}" alt="{1}" title="{1}" loading="lazy">'


@register.filter
def with_thumbnails(cell: str) -> str:
    """A web address stays text: loading it would tell its server who is looking."""
    if "pictures/" not in str(cell) or not any(map(PATH.fullmatch, values := str(cell).split("|"))):
        return cell
    return format_html_join(" ", "{}", ([_shown(value)] for value in values))


def _shown(value: str) -> str:
    match = PATH.fullmatch(value)
    return format_html(THUMBNAIL, reverse("admin:thumbnail", args=[match[1]]), match[2]) if match else value
