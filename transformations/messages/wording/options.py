"""Wording about faults in a configuration."""

from transformations.messages.wording.marking import _  # noqa: F401

WORDING: dict[str, str] = {}
