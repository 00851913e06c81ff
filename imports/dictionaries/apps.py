"""Names the app in the menu."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class DictionariesConfig(AppConfig):
    name = "imports.dictionaries"
    verbose_name = _("Dictionaries")
