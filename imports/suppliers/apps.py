"""Starts the history of suppliers, offers their mappings for suggestions, and says what the app watches."""

from django.apps import AppConfig
from django.db.models.signals import post_save, pre_delete
from django.utils.translation import gettext_lazy as _


class SuppliersConfig(AppConfig):
    name = "imports.suppliers"
    verbose_name = _("Suppliers")

    def ready(self) -> None:
        from imports.configuration.earlier_mappings import KEEPERS
        from imports.jobs.actions import CHECKS_BEFORE_ACCEPTING
        from imports.jobs.models import Job
        from imports.suppliers import decisions, deleting, deliveries, scheduling
        from imports.suppliers.history import track_suppliers
        from imports.suppliers.models import Supplier, mappings_in

        track_suppliers()
        KEEPERS.append(mappings_in)
        CHECKS_BEFORE_ACCEPTING.extend([scheduling.check_is_not_scheduled, decisions.check_nothing_waits])
        post_save.connect(deliveries.note_delivery, Job)
        pre_delete.connect(deleting.discard_drafts, Job)
        pre_delete.connect(deleting.end_waiting_jobs, Supplier)
        pre_delete.connect(deleting.announce_lost_articles, Supplier)
