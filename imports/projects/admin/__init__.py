"""Admin pages for projects, and what they add to the pages of jobs. Importing them registers them."""

from imports.projects.admin import jobs, lists, projects, shop_outputs

__all__ = ["jobs", "lists", "projects", "shop_outputs"]
