"""Turns the choices about a workbook or a CSV file into the options of an input format."""

from __future__ import annotations

import re
from collections.abc import Collection, Sequence
from typing import Any

from transformations.messages.errors import Refusal
from transformations.names import fold, listing, quote
from transformations.options.formats import Column
from transformations.options.parsing import parse
from transformations.readers.columns import wanted_columns
from transformations.readers.match import OpenFile
from transformations.suggest.formats.choices import Choices, SheetChoice
from transformations.suggest.formats.pairs import columns_of, numbered_patterns
from transformations.suggest.formats.sheets import SheetView, header_is_found, layout_options
from transformations.suggest.formats.words import is_dated

# Enough names to tell one supplier from another, and few enough that a later delivery still has them all.
IDENTIFYING_COLUMNS = 12
UNNAMED = re.compile(r"Column [A-Z]+")
Json = dict[str, Any]


def table_params(file: OpenFile, choices: Choices, views: Sequence[SheetView], main: SheetView) -> Json:
    joined = [view for view in views if view.choice.use == "join" and view.choice.join_on]
    needed = {str(view.choice.join_to) for view in joined}
    needed |= {name for name in main.columns if _new_name(main.choice, name) in (choices.key or ())}
    first = _sheet(file, choices, main, main.choice, needed)
    if file.type == "csv":
        dialect = {"separator": choices.separator, "encoding": choices.encoding}
        return {**{option: value for option, value in dialect.items() if value}, **first}
    sheets = [{"name": main.choice.name, **first}]
    for view in views:
        if view.choice.use == "append":
            options = _sheet(file, choices, view, _following(main.choice, view), set())
            sheets.append({"name": view.choice.name, **options, "required": False})
    for view in joined:
        choice, own = view.choice, str(view.choice.join_on)
        left = _new_name(main.choice, str(choice.join_to))
        if fold(own) == fold(str(choice.join_to)) and left not in view.columns:
            # A key that the sheets share stays one column, whatever it is renamed to.
            choice = choice.but(renamed={own: left, **choice.renamed})
        right = _new_name(choice, own)
        keys = {"on": [left]} if left == right else {"left_on": [left], "right_on": [right]}
        options = _sheet(file, choices, view, choice, {own})
        sheets.append({"name": choice.name, **options, "join": {**keys, "how": choice.how}})
    for sheet in sheets:
        if is_dated(sheet["name"]) and sheet.get("required", True) and len(_required(sheet)) > 1:
            sheet["any_name"] = True
    return {"sheets": sheets}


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


def _sheet(file: OpenFile, choices: Choices, view: SheetView, choice: SheetChoice, needed: Collection[str]) -> Json:
    columns = _columns(list(view.columns), choice, needed)
    options = layout_options(choice)
    wanted = wanted_columns([parse(Column, entry) for entry in columns if entry], [], [])
    if header_is_found(file, choices, choice, wanted):
        del options["skip_rows"]
    filled = [_new_name(choice, name) for name in choice.fill_down if name not in (choice.left_out or ())]
    return {"columns": columns, **options, **({"ffill_columns": filled} if filled else {})}


def _columns(names: Sequence[str], choice: SheetChoice, needed: Collection[str]) -> list[Json | None]:
    """Lists the first columns, by which files are recognized, and leaves the rest to the wildcard where it can."""
    pairs, left_out = choice.pairs or [], set(choice.left_out or ())
    paired = columns_of(pairs, names)
    kept = [name for name in names if name not in left_out and name not in paired]
    if not kept:
        raise Refusal(f"Tick at least one column{f' of sheet {quote(choice.name)}' if choice.name else ''}.")
    takes_rest = not left_out - paired
    listed = set(kept)
    if takes_rest:
        wanted = {*needed, *choice.renamed}
        stable = [name for name in kept if name in wanted or not (is_dated(name) or UNNAMED.fullmatch(name))]
        # Listing all columns before a wanted one keeps the file's order.
        last = max((position for position, name in enumerate(stable, 1) if name in wanted), default=0)
        listed = set(stable[: max(last, IDENTIFYING_COLUMNS)])

    entries: list[Json | None] = []
    taken = set[str]()
    for name in kept:
        if (new := _new_name(choice, name)) in taken:
            raise Refusal(f"Two columns would be called {quote(new)}. Rename one of them.")
        taken.add(new)
        if name in listed:
            entries.append({"name": new} if new == name else {"name": new, "value_from": name})
        elif None not in entries:
            entries.append(None)
    if takes_rest and None not in entries:
        entries.append(None)
    return entries + [pair.model_dump() for pair in pairs]


def _required(sheet: Json) -> list[str]:
    entries = [parse(Column, entry) for entry in sheet["columns"] if entry]
    return [spellings[0] for spellings in wanted_columns(entries, [], [])]


def describe_recognition(params: Json) -> list[str]:
    """What a later file must have for this format to read it."""
    lines = []
    for sheet in params.get("sheets", [params]):
        if not sheet.get("required", True):
            continue
        place = f"A sheet {quote(sheet['name'])}" if "name" in sheet else "A CSV file"
        place = "A sheet of any name" if sheet.get("any_name") else place
        names = _required(sheet)
        line = f"{place} with the columns {listing(names)}." if names else f"{place} with any columns."
        lines.append(line if None in sheet["columns"] else f"{line} Other columns, new ones too, are left out.")
    if sum(len(_required(sheet)) for sheet in params.get("sheets", [params])) < 4:
        lines.append("That is little to go by: another supplier's file with these names would be read the same way.")
    return lines
