"""Admin pages for jobs and projects. Importing them registers them."""

from imports.jobs.admin import jobs, projects

__all__ = ["jobs", "projects"]
