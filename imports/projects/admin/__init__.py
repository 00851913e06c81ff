"""Admin pages for projects. Importing them registers them."""

from imports.projects.admin import projects

__all__ = ["projects"]
