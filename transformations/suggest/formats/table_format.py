"""Turns the choices about a workbook or a CSV file into the options of an input format."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from functools import partial
from typing import Any

from transformations.dates_in_names import is_dated
from transformations.messages.message import Message
from transformations.names import fold
from transformations.options.formats import ListedColumn
from transformations.options.parsing import parse
from transformations.readers.columns import wanted_columns
from transformations.readers.excel.sheet_finder import same_header
from transformations.readers.match import OpenFile
from transformations.suggest.formats.choices import Choices, SheetChoice
from transformations.suggest.formats.listing import column_entries
from transformations.suggest.formats.pairs import numbered_patterns
from transformations.suggest.formats.sheets import SheetView, dialect_options, header_is_found, layout_options

Json = dict[str, Any]


def table_params(file: OpenFile, choices: Choices, views: Sequence[SheetView], main: SheetView) -> Json:
    joined = [view for view in views if view.choice.use == "join" and view.choice.join_on]
    needed = {str(view.choice.join_to) for view in joined}
    needed |= {name for name in main.columns if _new_name(main.choice, name) in (choices.key or ())}
    # Beside a pivot, only a column that is listed can be told from a feature that no item has.
    has_pivot = any(view.choice.pairs for view in (main, *joined))
    sheet_options = partial(_sheet, file, choices, has_pivot)
    first = sheet_options(main, main.choice, needed)
    if file.type != "excel":
        return {**dialect_options(choices), **first}
    sheets = [{"name": main.choice.name, **first}]
    for view in views:
        if view.choice.use == "append":
            options = sheet_options(view, _following(main.choice, view), set())
            sheets.append({"name": view.choice.name, **options, "required": False})
    for view in joined:
        choice, own = view.choice, str(view.choice.join_on)
        left = _new_name(main.choice, str(choice.join_to))
        if fold(own) == fold(str(choice.join_to)) and left not in view.columns:
            # A key that the sheets share stays one column, whatever it is renamed to.
            choice = choice.but(renamed={own: left, **choice.renamed})
        right = _new_name(choice, own)
        keys: Json = {"on": [left]} if left == right else {"left_on": [left], "right_on": [right]}
        options = sheet_options(view, choice, {own})
        if view.columns[own].distinct.isdisjoint(main.columns[str(choice.join_to)].distinct):
            keys |= {"must_match": False}  # the samples of two long sheets need not meet
        sheets.append({"name": choice.name, **options, "join": {**keys, "how": choice.how}})
    for sheet in sheets:
        if is_dated(sheet["name"]) and sheet.get("required", True) and len(_required(sheet)) > 1:
            sheet["any_name"] = True
    has_categories = any(view.choice.use == "append" for view in views)
    for view in views:
        if view.choice.use == "skip" and same_header(view.columns, main.columns):
            sheets.append({"name": view.choice.name, "columns": [None], "required": False, "load": False})
    return {"sheets": sheets, "similar_sheets": "append_new" if has_categories else "ask"}


def _new_name(choice: SheetChoice, name: str) -> str:
    return choice.renamed.get(name, name)


def _following(main: SheetChoice, view: SheetView) -> SheetChoice:
    """An appended sheet's columns are treated like those of the main sheet."""
    find, patterns = view.table.names.find, numbered_patterns(view.columns)
    return view.choice.but(
        pairs=[pair for pair in main.pairs or () if find(pair.name_from) or pair.name_from in patterns],
        left_out=list(filter(None, map(find, main.left_out or ()))),
        renamed={own: new for old, new in main.renamed.items() if (own := find(old))},
        fill_down=list(filter(None, map(find, main.fill_down))),
    )


def _sheet(
    file: OpenFile, choices: Choices, lists_all: bool, view: SheetView, choice: SheetChoice, needed: Collection[str]
) -> Json:
    columns = column_entries(view.own_names, choice, needed, all_of_them=lists_all)
    options = layout_options(choice)
    if header_is_found(file, choices, choice, columns):
        del options["skip_rows"]
    filled = [_new_name(choice, name) for name in choice.fill_down if name not in (choice.left_out or ())]
    return {"columns": columns, "may_lose_columns": True, **options, **({"ffill_columns": filled} if filled else {})}


def _required(sheet: Json) -> list[str]:
    entries = [parse(ListedColumn, entry) for entry in sheet["columns"] if entry]
    return [spellings[0] for spellings in wanted_columns(entries, [], [])]


def describe_recognition(params: Json) -> list[Message]:
    """What a later file must have for this format to read it."""
    lines = []
    has_categories = params.get("similar_sheets") in ("append", "append_new")
    for position, sheet in enumerate(params.get("sheets", [params])):
        if not sheet.get("required", True):
            continue
        place = Message("known_by.sheet", name=sheet["name"]) if "name" in sheet else Message("known_by.csv")
        if "records" in sheet or sheet.get("column_starts"):
            place = Message("known_by.json" if "records" in sheet else "known_by.fixed_width")
        if sheet.get("any_name") or (has_categories and not position):
            place = Message("known_by.any_sheet")
        names = _required(sheet)
        line = Message("known_by.columns" if names else "known_by.any_columns", place=place, names=names)
        lines.append(line if None in sheet["columns"] else Message("known_by.only_these", line=line))
    if has_categories:
        lines.append(Message("known_by.further_sheets"))
    if sum(len(_required(sheet)) for sheet in params.get("sheets", [params])) < 4:
        lines.append(Message("known_by.little"))
    return lines
