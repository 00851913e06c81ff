"""Wording about how a job or a delivery ended."""

from transformations.messages.wording.marking import _  # noqa: F401

WORDING: dict[str, str] = {}
