"""The engine's limits, as this installation's settings have them."""

from django.conf import settings

from transformations.limits import Limits


def configured_limits() -> Limits:
    return Limits(**settings.SDM_LIMITS)
