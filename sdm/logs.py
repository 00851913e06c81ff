"""Keeps cell values and secrets out of logged tracebacks, and lets no text pass for a log entry."""

import logging
import re
import traceback
from typing import Any

from django.core.exceptions import DisallowedHost, ImproperlyConfigured
from django.db import OperationalError

# These speak of the installation, not of anyone's data, and an operator needs their words.
QUOTABLE = (OSError, OperationalError, ImportError, ImproperlyConfigured, DisallowedHost)


def without_secrets(text: str) -> str:
    """Personal links have their secret in the path, which Django and Gunicorn quote when a request fails."""
    return re.sub(r"(sdml_|/admin/password/)[\w-]+(?:(?<=\w)/\w+-\w{32})?", r"\1…", text)


class DiscreetFormatter(logging.Formatter):
    """Shows where an exception was raised and its type, but not its text, which may quote whatever it choked on."""

    def format(self, record: logging.LogRecord) -> str:
        """Only an entry starts at the margin. Django's warnings quote parts of a request, line breaks and all."""
        return "\n  ".join(map(_printable, without_secrets(super().format(record)).split("\n")))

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


def _printable(line: str) -> str:
    return line if line.isprintable() else line.encode("unicode_escape").decode()
