"""Applies input formats to XML files."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.xml_formats import XmlParams
from transformations.readers.fit import Fit
from transformations.readers.format_reader import FormatReader
from transformations.readers.xml.fit import xml_fits
from transformations.readers.xml.reader import read_xml
from transformations.table.table import Table


class XmlFormats(FormatReader):
    def fits(self, formats: Sequence[XmlParams], context: Context) -> list[Fit]:
        return xml_fits(self.opened.file, formats, context)

    def read(self, params: XmlParams, context: Context) -> Table:
        return read_xml(self.opened.file, params, self.opened.prefix, context)

    def read_plainly(self, context: Context) -> Table:
        raise Refusal(Message("xml_needs_format"))
