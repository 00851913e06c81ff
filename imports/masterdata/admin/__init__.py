"""Admin pages for master data lists. Importing them registers them."""

from imports.masterdata.admin import jobs, pages
from imports.masterdata.admin.lists import MasterDataListAdmin

__all__ = ["MasterDataListAdmin", "jobs", "pages"]
