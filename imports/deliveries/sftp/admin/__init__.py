"""Admin pages for SFTP. Importing them registers them."""

from imports.deliveries.sftp.admin import deliveries, keys, list_pages, supplier_pages

__all__ = ["deliveries", "keys", "list_pages", "supplier_pages"]
