"""Keeps users' JSON and text intact in any database."""

import json
import re
from typing import Any

from django.db import models


class JSONTextField(models.JSONField):
    """JSON in a text column. PostgreSQL's own JSON type would reorder keys and refuse NUL. It cannot be queried."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value)


def storable(text: str) -> str:
    """Text from a file or its name, with a mark for each character that a text column would refuse."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)
