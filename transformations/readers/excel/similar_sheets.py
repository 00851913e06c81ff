"""Sheets that the format does not name, but which have its columns: further categories, or an older list."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.options.formats import ExcelParams
from transformations.readers.combine import Part
from transformations.table import arrays
from transformations.table.keys import key_codes


def treatment(params: ExcelParams) -> str:
    """A format that names one sheet has chosen it. One that appends several may have missed a new one."""
    appends = sum(sheet.load and not sheet.join for sheet in params.sheets) > 1
    return params.similar_sheets or ("ask" if appends else "skip")


def settle_similar(
    listed: Sequence[Part], similar: Sequence[Part], params: ExcelParams, context: Context, *, is_named: bool
) -> list[Part]:
    """Those to append. `is_named` says that some listed sheet still has its name, and so is beyond doubt."""
    taken, doubtful = list[Part](), list[Part]()
    for part in similar:
        is_new = treatment(params) == "append_new" and not _repeats_items(part, [*listed, *taken], params)
        (taken if is_new or treatment(params) == "append" else doubtful).append(part)
    names = [part.name for part in taken]
    context.report.tell(Message("sheets_appended"), len(names), (Message("sheet_name", name=name) for name in names))
    if doubtful:
        read, others = [part.name for part in (*listed, *taken)], [part.name for part in doubtful]
        answers = [
            Answer("append", Message("similar_sheets.append"), [*read, *others]),
            Answer("skip", Message("similar_sheets.skip"), [part.name for part in listed]),
        ]
        question = Question(Message("similar_sheets", names=others, first=read[0]), "similar_sheets", answers)
        if not is_named:
            context.report.ask(question)
            raise Refusal(question.message)
        for part in doubtful:
            context.set_aside(part.table, np.ones(len(part.table), bool), question)
    return taken


def _repeats_items(part: Part, earlier: Sequence[Part], params: ExcelParams) -> bool:
    """Whether most of its rows are known already, by the key or else by the first two columns."""
    key = params.unique_columns or list(part.table.columns)[:2]
    tables = [each.table for each in (*earlier, part) if all(map(each.table.names.find, key))]
    if not tables or tables[-1] is not part.table:
        return False
    codes = key_codes([arrays.concat([t.columns[str(t.names.find(name))].text for t in tables]) for name in key])
    start = len(codes) - len(part.table)
    return bool(np.isin(codes[start:], codes[:start]).sum() * 2 > len(part.table))
