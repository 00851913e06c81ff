"""Checks a user's regular expression when it is saved."""

from __future__ import annotations

import re
import warnings

from transformations.errors import Invalid
from transformations.names import quote


def checked_pattern(pattern: str) -> str:
    try:
        with warnings.catch_warnings(action="ignore"):
            re.compile(pattern)
    except (re.error, OverflowError, RecursionError, ValueError) as error:
        raise Invalid(f"{quote(pattern)} is not a valid regular expression: {error}.") from None
    return pattern
