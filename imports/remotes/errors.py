"""How work on another server ends, if not well."""

from datetime import datetime

from transformations.messages.errors import SdmError
from transformations.messages.message import Message


class RemoteError(SdmError):
    """Its message names no credentials. It is lasting if trying again cannot help until someone changes something."""

    def __init__(self, message: Message, is_lasting: bool = False) -> None:
        super().__init__(message)
        self.message, self.is_lasting = message, is_lasting


class Postponed(Exception):
    """Nothing was tried, so this neither counts as a failure nor mends what is broken."""

    def __init__(self, until: datetime | None) -> None:
        self.until = until
