"""The app's name in the menu, and the start of its history."""

from django.apps import AppConfig


class MasterDataConfig(AppConfig):
    name = "imports.masterdata"
    verbose_name = "Master data"

    def ready(self) -> None:
        from imports.configuration.history.recording import track
        from imports.masterdata.history import LISTS

        track(LISTS)
