"""Starts the history of projects, and offers their mappings for suggestions."""

from django.apps import AppConfig
from django.db.models.signals import pre_save


class ProjectsConfig(AppConfig):
    name = "imports.projects"

    def ready(self) -> None:
        from imports.configuration.earlier_mappings import KEEPERS
        from imports.files.models import InputFormat
        from imports.projects.format_names import follow_new_name
        from imports.projects.history import track_projects
        from imports.projects.models import mappings_in

        track_projects()
        KEEPERS.append(mappings_in)
        pre_save.connect(follow_new_name, InputFormat)
