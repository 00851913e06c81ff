"""The app's name in the menu."""

from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "imports.jobs"
    verbose_name = "Processing"
