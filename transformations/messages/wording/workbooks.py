"""Wording about workbooks and their cells."""

from transformations.messages.wording.marking import _  # noqa: F401

WORDING: dict[str, str] = {}
