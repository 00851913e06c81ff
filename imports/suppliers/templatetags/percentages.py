"""Changes in percent, as pages write them."""

from django import template
from django.utils.translation import gettext as _

register = template.Library()


@register.filter
def signed(percent: float | str) -> str:
    """Empty for a change that has no percentage."""
    if percent == "":
        return ""
    written = f"{float(percent):+,.1f}".removesuffix(".0").replace("-", "\N{MINUS SIGN}")
    return f"{written}%" if float(percent) else "0%"


@register.filter
def span(ends: tuple[float, float]) -> str:
    low, high = map(signed, ends)
    return low if low == high else _("{low} to {high}").format(low=low, high=high)
