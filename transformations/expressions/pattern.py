"""Checks a user's regular expression when it is saved."""

from __future__ import annotations

import re
import warnings

from transformations.messages.errors import Invalid
from transformations.messages.message import Message


def compiled(pattern: str, flags: int = 0) -> re.Pattern[str]:
    """Without Python's warnings about spellings such as [[a], which are meant for programmers."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return re.compile(pattern, flags)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise Invalid(Message("invalid_pattern", pattern=pattern, reason=str(error))) from None


def checked_pattern(pattern: str) -> str:
    compiled(pattern)
    return pattern
