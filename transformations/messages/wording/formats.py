"""Wording about input formats: how they fit, and their columns, joins and pivots."""

from transformations.messages.wording.marking import _  # noqa: F401

WORDING: dict[str, str] = {}
