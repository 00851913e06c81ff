"""Keeps cell values and secrets out of logged tracebacks."""

import logging
import traceback
from typing import Any

from django.core.exceptions import DisallowedHost, ImproperlyConfigured
from django.db import OperationalError

# These speak of the installation, not of anyone's data, and an operator needs their words.
QUOTABLE = (OSError, OperationalError, ImportError, ImproperlyConfigured, DisallowedHost)


class DiscreetFormatter(logging.Formatter):
    """Shows where an exception was raised and its type, but not its text, which may quote whatever it choked on."""

    def formatException(self, ei: Any) -> str:
        chain: list[BaseException] = []
        error = ei[1]
        while error is not None and error not in chain:
            chain.append(error)
            error = error.__cause__ or error.__context__
        return "\nwhich led to:\n".join(map(_describe, reversed(chain)))


def _describe(error: BaseException) -> str:
    frames = "".join(traceback.format_tb(error.__traceback__))
    text = f": {error}" if isinstance(error, QUOTABLE) else ""
    return f"Traceback (most recent call last):\n{frames}{type(error).__name__}{text}"
