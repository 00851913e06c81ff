"""Wording about output files."""

from transformations.messages.wording.marking import _  # noqa: F401

WORDING: dict[str, str] = {}
