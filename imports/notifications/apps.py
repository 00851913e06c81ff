"""Names the app in the menu."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class NotificationsConfig(AppConfig):
    name = "imports.notifications"
    verbose_name = _("Notifications")
