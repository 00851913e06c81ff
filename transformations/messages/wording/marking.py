"""Marks a wording for the tools that collect text to translate."""


def _(wording: str) -> str:
    return wording
