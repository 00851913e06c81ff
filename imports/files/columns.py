"""The first migrations, which never change, name the JSON column by this module."""

from imports.columns import JSONTextField

__all__ = ["JSONTextField"]
