"""The name that a new format or project takes from its first file."""

import re
from pathlib import PurePath

from django.utils.translation import gettext as _


def name_from(file_name: str) -> str:
    """A format outlives the date or number in its first file's name."""
    words = [word for word in re.split(r"[\s_.-]+", PurePath(file_name).stem) if word and not word.isdigit()]
    name = " ".join(words)[:190] or _("Supplier file")
    return name[0].upper() + name[1:]
