"""The app's name in the menu."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class AccountsConfig(AppConfig):
    name = "imports.accounts"
    verbose_name = _("Accounts")
