"""Admin pages for jobs and projects. Importing them registers them."""

from imports.jobs.admin import jobs, list_pages, projects

__all__ = ["jobs", "list_pages", "projects"]
