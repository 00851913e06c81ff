"""Starts the history of formats."""

from django.apps import AppConfig
from django.utils.translation import gettext_lazy as _


class FilesConfig(AppConfig):
    name = "imports.files"
    verbose_name = _("Files")

    def ready(self) -> None:
        from imports.configuration.history.recording import track
        from imports.files.history import INPUT_FORMATS, OUTPUT_FORMATS

        track(INPUT_FORMATS)
        track(OUTPUT_FORMATS)
