"""Wording about lists, their deliveries and their versions."""

from transformations.messages.wording.marking import _  # noqa: F401

WORDING: dict[str, str] = {}
