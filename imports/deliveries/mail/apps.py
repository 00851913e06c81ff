"""The app's name in the menu."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class MailConfig(AppConfig):
    name = "imports.deliveries.mail"
    verbose_name = _("Incoming e-mail")
