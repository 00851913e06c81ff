"""The app's name in the menu, and the start of its history."""

from django.apps import AppConfig


class JobsConfig(AppConfig):
    name = "imports.jobs"
    verbose_name = "Processing"

    def ready(self) -> None:
        from imports.projects.history import track_projects

        track_projects()
