"""The options by which a format knows next month's file of one supplier, and hardly another's."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence
from typing import Any

from transformations.context import Context
from transformations.dates_in_names import undated
from transformations.names import fold
from transformations.options.keeping import lettered_columns
from transformations.readers.header import column_names

# Enough names to tell one supplier from another, and few enough that a later delivery still has most of them.
IDENTIFYING_COLUMNS = 12


def lasting_spellings(names: Sequence[str]) -> dict[str, str]:
    """How to find each column next month. Of "Price 2026" and "Price 2027", neither can be found."""
    known = set(names)
    repeated = {name for name in names if f"{name} (2)" in known or name.rpartition(" (")[0] in known}
    patterns = {name: name if name in repeated else undated(name) for name in names}
    counts = Counter(map(fold, patterns.values()))
    return {name: pattern for name, pattern in patterns.items() if pattern == name or counts[fold(pattern)] == 1}


def recognizing(header: Sequence[str], label: str, context: Context) -> dict[str, Any]:
    """Takes all columns of a sheet or file that was just read, under their own names and in their order."""
    if context.reading(label).has_header is False:
        return {"columns": lettered_columns(len(header)), "has_header": False}
    names = [name for name, cell in zip(column_names(header), header, strict=True) if cell.strip()]
    lasting = lasting_spellings(names)
    options = {each.option for each in context.report.questions} | {each.option for each in context.answers}
    if options & {"encoding", "garbled_text"}:  # the answer changes how accented names read
        lasting = {name: spelling for name, spelling in lasting.items() if name.isascii()}
    listed = [name for name in names if name in lasting][:IDENTIFYING_COLUMNS]
    columns: list[dict[str, str] | None] = [{"name": lasting[name]} for name in listed]
    columns.insert(next((n for n, name in enumerate(column_names(header)) if name not in listed), len(listed)), None)
    return {"columns": columns, "may_lose_columns": True}
