"""The names under which a destination's files arrive."""

import re
from os.path import splitext

from django.core.exceptions import ValidationError
from django.utils import timezone
from django.utils.translation import gettext as _

NUMBER = "{number}"
PLACEHOLDER = re.compile(r"\{(number|date|time)\}")
EXTENSION = re.compile(r"\.(csv|xlsx|jsonl|parquet|zip)\Z", re.IGNORECASE)


def check_pattern(pattern: str) -> None:
    if not re.fullmatch(r"\w[\w .-]*", PLACEHOLDER.sub("0", pattern)) or len(pattern.encode()) > 200:
        raise ValidationError(
            _("Use only letters, digits, spaces, points, hyphens, underscores, {number}, {date} and {time}.")
        )


def named(pattern: str, number: int, usual_name: str) -> str:
    """It ends with the file's type, whichever one was typed. Numbers have one length, so that names sort in order."""
    now = timezone.localtime()
    values = {"number": f"{number:08}", "date": f"{now:%Y-%m-%d}", "time": f"{now:%H%M%S}"}
    return PLACEHOLDER.sub(lambda found: values[found[1]], EXTENSION.sub("", pattern)) + splitext(usual_name)[1]
