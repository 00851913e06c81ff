"""The app's name in the menu, the start of its history, and its mappings for suggestions."""

from django.apps import AppConfig


class MasterDataConfig(AppConfig):
    name = "imports.masterdata"
    verbose_name = "Master data"

    def ready(self) -> None:
        from imports.configuration.earlier_mappings import KEEPERS
        from imports.configuration.history.recording import track
        from imports.masterdata.history import LISTS
        from imports.masterdata.models import MasterDataList

        track(LISTS)
        KEEPERS.append(MasterDataList.mappings_in)
