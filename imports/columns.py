"""Keeps users' JSON and text, and SDM's messages, intact in any database."""

import json
import re
from typing import Any

from django.db import models
from django.utils.translation import gettext

from transformations.messages.message import Message, dump, load, verbatim

STORED_MESSAGE = '{"$message"'


class JSONTextField(models.JSONField):
    """JSON in a text column. PostgreSQL's own JSON type would reorder keys and refuse NUL. It cannot be queried."""

    def get_internal_type(self) -> str:
        return "TextField"

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(value)


class JSONWithMessagesField(JSONTextField):
    """Each message in it is stored by its key and parameters, and is put into the reader's words when loaded."""

    def get_db_prep_value(self, value: Any, connection: Any, prepared: bool = False) -> str:
        return json.dumps(dump(value))

    def from_db_value(self, value: Any, expression: Any, connection: Any) -> Any:
        return load(super().from_db_value(value, expression, connection), gettext)


class MessageField(models.TextField):
    """One message, stored in the same way. Plain text, such as an earlier release's, stays as it is."""

    def get_prep_value(self, value: Any) -> Any:
        if isinstance(value, Message) or (value and value.startswith(STORED_MESSAGE)):
            return json.dumps(dump(verbatim(value)))
        return value and storable(value)

    def from_db_value(self, value: str | None, expression: Any, connection: Any) -> str | None:
        if not (value and value.startswith(STORED_MESSAGE)):
            return value
        message: str = load(json.loads(value), gettext)
        return message if storable(message) == message else storable(message)  # no page can hold half a character


def storable(text: str) -> str:
    """Text from a file or its name, with a mark for each character that a text column would refuse."""
    return re.sub("[\0\ud800-\udfff]", "\ufffd", text)
