"""Keeps an answer in a format or a field, where it is an ordinary option."""

from __future__ import annotations

import re
from copy import deepcopy
from typing import Any

from transformations.dates_in_names import same_but_for_date
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.names import Names, column_letters
from transformations.options.answers import GivenAnswer
from transformations.options.formats import Join, Sheet

Json = dict[str, Any]


def with_answer(params: Json, answer: GivenAnswer) -> Json:
    """A copy of a format's params with the option set: in the sheet that `part` names, in its joins, or at the top.

    Raises Refusal if the answer is about one part, and could only be kept for all.
    """
    params = deepcopy(params)
    if answer.option in Join.model_fields:
        for part in (*params.get("sheets", ()), *params.get("sources", ()), params.get("merge") or {}):
            if part.get("join") and part["join"].get(answer.option) is None:
                part["join"][answer.option] = answer.value
        return params
    is_of_sheet = answer.part and "sheets" in params and answer.option in Sheet.model_fields
    holder = _sheet_entry(params, answer.part) if is_of_sheet else None if answer.part else params
    if holder is None:
        raise Refusal(Message("answer_has_no_place.part", part=answer.part))
    holder[answer.option] = answer.value
    if (answer.option, answer.value) == ("has_header", False):
        for table in holder.get("sheets", [holder]):
            _name_by_letters(table)
    return params


def with_field_answer(steps: list[Json], answer: GivenAnswer) -> list[Json]:
    """A copy of the steps, with the option set on that field of a normalization step at their end."""
    steps = deepcopy(steps)
    if not steps or steps[-1]["type"] != "normalization":
        steps.append({"type": "normalization"})
    fields = steps[-1].setdefault("fields", [])
    if (name := Names(field["name"] for field in fields).find(answer.part)) is None:
        fields.append({"name": (name := answer.part)})
    next(field for field in fields if field["name"] == name)[answer.option] = answer.value
    return steps


def _sheet_entry(params: Json, label: str) -> Json | None:
    """The entry that reads this sheet. One that was appended as a similar sheet gets an entry of its own."""
    name = label.rpartition(" / ")[2]  # after the file's name, in a delivery of several
    sheets: list[Json] = params["sheets"]
    if found := Names(sheet["name"] for sheet in sheets).find(name):
        return next(sheet for sheet in sheets if sheet["name"] == found)
    renamed = [sheet for sheet in sheets if sheet.get("any_name")]
    if dated := [sheet for sheet in renamed if same_but_for_date(sheet["name"], name)]:
        return dated[0]
    if params.get("similar_sheets") in ("append", "append_new"):
        first = next(sheet for sheet in sheets if sheet.get("load", True))
        position = next((n for n, sheet in enumerate(sheets) if sheet.get("join")), len(sheets))
        sheets.insert(position, deepcopy(first) | {"name": name, "required": False, "any_name": False})
        return sheets[position]
    return renamed[0] if len(renamed) == 1 else None


def lettered_columns(count: int) -> list[Json | None]:
    return [*({"name": f"Column {column_letters(n)}"} for n in range(count)), None]


def _name_by_letters(table: Json) -> None:
    """The names that a format took from the first row were that row's values."""
    listed = [column for column in table.get("columns", ()) if column]
    if any(re.fullmatch("Column [A-Z]+", column.get("value_from") or column["name"]) for column in listed[:1]):
        table.pop("may_lose_columns", None)  # they have their letters, and some may be left out or renamed
    elif table.get("may_lose_columns") and all(column.keys() == {"name"} for column in listed):
        table["columns"] = lettered_columns(len(listed))
        del table["may_lose_columns"]
