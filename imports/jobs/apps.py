"""The app's name in the menu, and the finding of every app's kinds of job and subscribers."""

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules
from django.utils.translation import gettext_lazy as _


class JobsConfig(AppConfig):
    name = "imports.jobs"
    verbose_name = _("Processing")

    def ready(self) -> None:
        autodiscover_modules("kinds", "subscribers")
