"""Starts the history of formats."""

from django.apps import AppConfig


class FilesConfig(AppConfig):
    name = "imports.files"

    def ready(self) -> None:
        from imports.configuration.history.recording import track
        from imports.files.history import INPUT_FORMATS, OUTPUT_FORMATS

        track(INPUT_FORMATS)
        track(OUTPUT_FORMATS)
