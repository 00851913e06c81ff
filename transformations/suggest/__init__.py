"""Formats and mappings proposed from a sample."""
