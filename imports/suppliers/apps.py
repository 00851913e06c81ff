"""Starts the history of suppliers, and offers their mappings for suggestions."""

from django.apps import AppConfig


class SuppliersConfig(AppConfig):
    name = "imports.suppliers"

    def ready(self) -> None:
        from imports.configuration.earlier_mappings import KEEPERS
        from imports.suppliers.history import track_suppliers
        from imports.suppliers.models import mappings_in

        track_suppliers()
        KEEPERS.append(mappings_in)
