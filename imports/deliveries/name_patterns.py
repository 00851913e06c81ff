"""The patterns by which sources and mail rules choose files. They are those of lists."""

import unicodedata
from collections.abc import Sequence

from django.core.exceptions import ValidationError
from django.utils.translation import gettext

from transformations.masterdata.patterns import compile_name_pattern
from transformations.messages.errors import Invalid


def check_pattern(pattern: str) -> None:
    try:
        compile_name_pattern(pattern)
    except Invalid as error:
        raise ValidationError(error.message.translated(gettext)) from error
    if pattern.startswith("re:"):  # one that runs away can only be stopped in a process of its own
        raise ValidationError(gettext("Use * or a date such as %Y-%m-%d here, not a regular expression."))


def fitting(pattern: str, names: Sequence[str]) -> list[str]:
    """An empty pattern fits every name."""
    if not pattern:
        return list(names)
    compiled = compile_name_pattern(unicodedata.normalize("NFC", pattern))
    return [name for name in names if compiled.fullmatch(unicodedata.normalize("NFC", name))]
