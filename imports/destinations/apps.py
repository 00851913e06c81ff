"""Names the app in the menu."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class DestinationsConfig(AppConfig):
    name = "imports.destinations"
    verbose_name = _("Sending")
