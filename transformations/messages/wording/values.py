"""Wording about transformations, types and checks."""

from transformations.messages.wording.marking import _  # noqa: F401

WORDING: dict[str, str] = {}
