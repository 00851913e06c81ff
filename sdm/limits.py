"""The engine's limits as SDM_MAX_* environment variables, for the service and for `convert` alike."""

import os

LIMITS = (
    "file_bytes",
    "cells",
    "columns",
    "xml_depth",
    "unpacked_bytes",
    "added_bytes",
    "text_growth",
    "xml_attributes",
    "number_digits",
)


def changed_limits() -> dict[str, int]:
    """Those that differ from the defaults in transformations.Limits."""
    given = {limit: os.environ.get(f"SDM_MAX_{limit.upper()}", "") for limit in LIMITS}
    for limit, value in given.items():
        if value and not (value.isascii() and value.isdigit() and int(value) > 0):
            raise ValueError(f"SDM_MAX_{limit.upper()} must be a whole number above 0.")
    return {limit: int(value) for limit, value in given.items() if value}
