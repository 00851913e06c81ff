"""The app's name in the menu, the start of its history, its mappings for suggestions, and what it watches."""

from django.apps import AppConfig
from django.db.models.signals import post_save, pre_delete, pre_save
from django.utils.translation import gettext_lazy as _


class MasterDataConfig(AppConfig):
    name = "imports.masterdata"
    verbose_name = _("Master data")

    def ready(self) -> None:
        from imports.configuration.earlier_mappings import KEEPERS
        from imports.configuration.steps import CHECKS_ON_SAVING
        from imports.jobs.models import Job
        from imports.masterdata import list_imports, lookups, references
        from imports.masterdata.history import track_lists
        from imports.masterdata.models import MasterDataList

        track_lists()
        KEEPERS.append(MasterDataList.mappings_in)
        CHECKS_ON_SAVING.append(lookups.check_list_exists)
        pre_save.connect(lookups.follow_new_name, MasterDataList)
        pre_delete.connect(list_imports.cancel_held_imports, MasterDataList)
        post_save.connect(references.note_uses, Job)
