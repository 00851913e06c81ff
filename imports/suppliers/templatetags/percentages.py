"""Changes in percent, as pages write them."""

from django import template
from django.template.defaultfilters import floatformat
from django.utils.translation import gettext as _

register = template.Library()


@register.filter
def signed(percent: float | str) -> str:
    """Empty for a change that has no percentage."""
    if percent == "":
        return ""
    sign = "+" if float(percent) > 0 else "\N{MINUS SIGN}" if float(percent) else ""
    return _("{number}%").format(number=sign + floatformat(round(abs(float(percent)), 1), "-1g"))


@register.filter
def span(ends: tuple[float, float]) -> str:
    low, high = map(signed, ends)
    return low if low == high else _("{low} to {high}").format(low=low, high=high)
