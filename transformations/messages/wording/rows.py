"""Wording about headers, odd rows, CSV text and encodings."""

from transformations.messages.wording.marking import _  # noqa: F401

WORDING: dict[str, str] = {}
