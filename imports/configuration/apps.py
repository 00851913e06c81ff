"""Finds what every app says about its uses of other rows."""

from django.apps import AppConfig
from django.utils.module_loading import autodiscover_modules


class ConfigurationConfig(AppConfig):
    name = "imports.configuration"

    def ready(self) -> None:
        autodiscover_modules("uses")
