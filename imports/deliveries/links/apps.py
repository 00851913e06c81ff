"""The app's name."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class LinksConfig(AppConfig):
    name = "imports.deliveries.links"
    verbose_name = _("Suppliers' links")
