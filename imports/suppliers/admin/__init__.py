"""The admin pages of suppliers."""

from imports.suppliers.admin import suppliers

__all__ = ["suppliers"]
