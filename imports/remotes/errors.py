"""The one error of work on another server."""

from transformations.messages.errors import SdmError
from transformations.messages.message import Message


class RemoteError(SdmError):
    """Its message names no credentials. It is lasting if trying again cannot help until someone changes something."""

    def __init__(self, message: Message, is_lasting: bool = False) -> None:
        super().__init__(message)
        self.message, self.is_lasting = message, is_lasting
