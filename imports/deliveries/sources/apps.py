"""The app's name in the menu."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class SourcesConfig(AppConfig):
    name = "imports.deliveries.sources"
    verbose_name = _("Fetching")
