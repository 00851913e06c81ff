"""The admin pages of suppliers."""

from imports.suppliers.admin import dry_runs, set_up, set_up_elsewhere, suppliers

__all__ = ["dry_runs", "set_up", "set_up_elsewhere", "suppliers"]
