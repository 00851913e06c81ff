"""The standards whose numbers have a decimal point by their own rule."""

from __future__ import annotations

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.readers.xml.stream import first_element, local_name, may_hold

DOCUMENT_ELEMENTS = {"bmecat", "onixmessage", "catalogueitemnotificationmessage", "catalogueitemnotification"}
NAMESPACES = ("bmecat.org", "editeur.org/onix", "urn:gs1:", "urn:ean.ucc:", "base.google.com/ns")
# These may declare their namespace further down, or not at all.
TELLING_TEXT = {"rss": ["base.google.com/ns"], "feed": ["base.google.com/ns"], "product": ["RecordReference", "<a001"]}


def has_decimal_point(file: InputFile, limits: Limits) -> bool:
    top = first_element(file, limits)
    name = local_name(top.tag).casefold()
    return (
        name in DOCUMENT_ELEMENTS
        or any(known in namespace for namespace in top.nsmap.values() for known in NAMESPACES)
        or (name in TELLING_TEXT and may_hold(file, TELLING_TEXT[name]))
    )
