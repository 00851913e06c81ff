"""What the reader of a type of file does. `options/file_types.py` names one for each type."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from transformations.context import Context
from transformations.messages.message import Message
from transformations.options.file_types import FORMAT_PARAMS
from transformations.readers.fit import Fit
from transformations.table.table import Table

if TYPE_CHECKING:
    from transformations.readers.match import OpenFile


class FormatReader(ABC):
    """As it stands, every format of the type fits, and a file without one is read with the default options."""

    def __init__(self, opened: OpenFile) -> None:
        self.opened = opened

    def fits(self, formats: Sequence[Any], context: Context) -> list[Fit]:
        reason = Message("fits.file_type", kind=Message(f"file_kind.{self.opened.type}"))
        return [Fit(reason, fits=True) for _ in formats]

    @abstractmethod
    def read(self, params: Any, context: Context) -> Table: ...

    def read_plainly(self, context: Context) -> Table:
        """Also gives the report a format that reads the file alike."""
        context.report.plain_format = {"file_type": self.opened.type, "params": {}}
        return self.read(context.answered(FORMAT_PARAMS[self.opened.type]()), context)
