"""Reads a sample of the user's ERP or shop export, for a layout and an output format that writes the same file."""

from __future__ import annotations

import codecs
from contextlib import closing
from typing import Any

from transformations.input_file import InputFile
from transformations.limits import Limits
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.pipeline import run
from transformations.plan import Plan
from transformations.readers.match import OpenFile
from transformations.suggest.formats.choices import Choices
from transformations.suggest.formats.evidence import key_candidates, profile
from transformations.suggest.formats.look import look_at
from transformations.suggest.new_layouts import fields_of_sample, has_decimal_comma


def layout_like(sample: InputFile, limits: Limits, *, is_cut: bool = False) -> dict[str, Any]:
    with closing(OpenFile(sample, limits)) as file:
        if file.type not in ("csv", "excel"):
            raise Refusal(Message("export_is_no_table"))
        look = look_at(sample, Choices(key=[]), limits, is_cut=is_cut)
        if not look.params:
            raise Refusal(Message("export_unclear", problem=look.problem))
        own = {"name": sample.label, "file_type": file.type, "params": look.params}
        table = run([sample], Plan.parse({"formats": [own], "must_fit": True}), limits=limits).table
        fields = fields_of_sample(table)
        if file.type == "excel":
            output = {"file_type": "xlsx", "params": {"sheet_name": look.params["sheets"][0]["name"]}}
        else:
            separator = look.choices.separator or ","
            has_mark = sample.path.read_bytes().startswith(codecs.BOM_UTF8)
            params = {
                "separator": "tab" if separator == "\t" else separator,
                "encoding": "utf-8-sig" if has_mark else file.csv.text(None).encoding,
                "decimal_separator": "," if has_decimal_comma(table, fields) else ".",
            }
            output = {"file_type": "csv", "params": params}
    return {"fields": fields, "key": key_candidates(profile(table))[:1], "output": output}
