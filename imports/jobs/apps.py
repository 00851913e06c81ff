"""The app's name in the menu, and the start of its history."""

from django.apps import AppConfig
from django.db.models.signals import pre_save


class JobsConfig(AppConfig):
    name = "imports.jobs"
    verbose_name = "Processing"

    def ready(self) -> None:
        from imports.files.models import InputFormat
        from imports.projects.format_names import follow_new_name
        from imports.projects.history import track_projects

        track_projects()
        pre_save.connect(follow_new_name, InputFormat)
