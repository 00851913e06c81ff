"""The admin pages of suppliers."""

from imports.suppliers.admin import (
    decisions,
    dry_runs,
    recomputing,
    reports,
    set_up,
    set_up_elsewhere,
    suppliers,
    versions,
)

__all__ = ["decisions", "dry_runs", "recomputing", "reports", "set_up", "set_up_elsewhere", "suppliers", "versions"]
