"""The types of file that SDM reads. A plan, the admin, the editor, the API and the wizard all offer what is here."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from transformations.options.formats import CsvParams, ExcelParams, JsonParams
from transformations.options.parsing import Options
from transformations.options.trade_formats import BmecatParams, DatanormParams
from transformations.options.xml_formats import XmlParams


@dataclass(frozen=True)
class FileType:
    """Its key also names a message, `file_kind.KEY`."""

    label: str
    params: type[Options]
    reader: str  # a FormatReader, as module:class under `readers`, so that its libraries load on demand
    start: str | None = None  # a regular expression that the file's first bytes match, read as Latin-1
    also_reads: tuple[str, ...] = ()  # other types of file that a format of this type may fit
    own_keys: tuple[str, ...] = ()  # by which its params are known where they come without a type


XML_START = r"\s*(?:<\?xml|<!--|<!DOCTYPE|<[^\W\d][\w:.-]*(?:\s+[\w:.-]+\s*=|\s*/>|\s*>(?![,;|]|\t[^<\t\r\n])))"
WORKBOOK = "PK\x03\x04|\xd0\xcf\x11\xe0"
PROLOGUE = r"(?:\s|<\?[^>]*>|<!--(?>.*?-->))*+"
WEB_PAGE = (
    rf"(?is:{PROLOGUE}(?:<!doctype html|<html[\s>]|<(?:meta |style|link )|"
    r"(?=<(?:table|head|body|div|center|h[1-6]|p|br|font)[\s>/]).*?<table[\s>].*<t[dh][\s>]))"
)
SPREADSHEET_XML = rf"(?s:{PROLOGUE}<(?:\w+:)?Workbook\s[^>]*urn:schemas-microsoft-com:office:spreadsheet)"
# Also what is only meant as JSON, which must not pass for CSV.
JSON_START = (
    r"(?:\s|(?://|#|```)[^\n]*\n|/\*(?s:.*?)\*/)*+"
    r'(?:(?:\[\s*)?\{\s*"(?:[^"\\\n]|\\.)*"\s*:|\[\s*(?:\]\s*$|\{\s*\}|\[\s*["\d]|"[^"\n]*"\s*,))'
)
BMECAT_START = rf"(?s){PROLOGUE}<(?:!DOCTYPE\s+)?(?:[\w.-]+:)?BMECAT[\s>/\[]"
DATANORM_START = r"V;0[45]0;|V [\d ]{6}(?:[^\r\n]{100,125}0[345]|[^\r\n]*[\r\n]+[A-Z];)"
PLAIN = "csv"
# Where several starts match, the last one holds, so a special kind of XML comes after XML.
FILE_TYPES = {
    "excel": FileType(
        "Excel", ExcelParams, "tables:ExcelFormats", f"{WORKBOOK}|{WEB_PAGE}|{SPREADSHEET_XML}", own_keys=("sheets",)
    ),
    PLAIN: FileType("CSV", CsvParams, "tables:CsvFormats"),
    "json": FileType("JSON", JsonParams, "json_feed.reader:JsonFormats", JSON_START, own_keys=("records",)),
    "xml": FileType(
        "XML",
        XmlParams,
        "xml_formats:XmlFormats",
        f"(?!{WEB_PAGE}|{SPREADSHEET_XML}){XML_START}",
        also_reads=("bmecat",),
        own_keys=("sources",),
    ),
    "bmecat": FileType(
        "BMEcat",
        BmecatParams,
        "bmecat.reader:BmecatReader",
        BMECAT_START,
        ("xml",),
        ("rows", "language", "territory", "valid_on"),
    ),
    "datanorm": FileType(
        "DATANORM", DatanormParams, "datanorm.reader:DatanormReader", DATANORM_START, (), ("standard",)
    ),
}
FormatParams = ExcelParams | CsvParams | JsonParams | XmlParams | BmecatParams | DatanormParams
FORMAT_PARAMS = {name: each.params for name, each in FILE_TYPES.items()}

if TYPE_CHECKING:
    FileTypeName = str
else:
    FileTypeName = Literal[*FILE_TYPES]


def file_type_labels() -> dict[str, str]:
    return {name: each.label for name, each in FILE_TYPES.items()}


def file_type_of(bare_params: object) -> str:
    if isinstance(bare_params, Options):
        return next(name for name, model in FORMAT_PARAMS.items() if type(bare_params) is model)
    keys: Collection[str] = bare_params if isinstance(bare_params, dict) else ()
    return next((name for name, each in FILE_TYPES.items() if any(key in keys for key in each.own_keys)), PLAIN)
