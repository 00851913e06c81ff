"""Starts the history of formats."""

from django.apps import AppConfig


class FilesConfig(AppConfig):
    name = "imports.files"

    def ready(self) -> None:
        from imports.configuration.history import documents, recording

        recording.track(documents.INPUT_FORMATS)
        recording.track(documents.OUTPUT_FORMATS)
