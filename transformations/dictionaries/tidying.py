"""Turns a table in any usual shape into the records of a list of options, or of a category tree."""

from __future__ import annotations

import csv
import io
import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import astuple, dataclass
from itertools import pairwise

from transformations.dictionaries.roles import Role
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.table.parquet import StoredTable
from transformations.table.row_groups import Source

MOST_ROWS = 50_000
MOST_COLUMNS = 50
OPTION_COLUMNS = ("value", "synonyms")
TREE_COLUMNS = ("code", "parent", "label", "required")
Row = Sequence[str]


@dataclass
class Category:
    code: str
    parent: str
    label: str
    required: str = ""


def columns_in(source: Source) -> dict[str, list[str]]:
    stored = StoredTable(source)
    return {name: [cell.strip() for cell in stored.column(name).text.to_pylist()] for name in stored.columns}


def as_csv(header: Row, records: Iterable[Row]) -> bytes:
    text = io.StringIO()
    csv.writer(text, quoting=csv.QUOTE_ALL).writerows([header, *records])
    return text.getvalue().encode()


def tidy_options(rows: Sequence[Row], roles: Sequence[Role]) -> list[Row]:
    """Rows with the same value become one."""
    if roles.count(Role.VALUE) != 1:
        raise Refusal(Message("list_set_up.needs_value"))
    options: dict[str, list[str]] = {}
    for row in rows:
        if value := row[roles.index(Role.VALUE)]:
            options.setdefault(value, []).extend(_cells(row, roles, Role.SYNONYMS))
    return [(value, _listed(cells)) for value, cells in options.items()]


def tidy_tree(rows: Sequence[Row], roles: Sequence[Role]) -> list[Row]:
    if any(roles.count(role) > 1 for role in (Role.CODE, Role.PARENT, Role.LABEL)):
        raise Refusal(Message("list_set_up.role_twice"))
    if Role.LEVEL in roles and Role.PARENT in roles:
        raise Refusal(Message("list_set_up.parent_and_levels"))
    if Role.LEVEL not in roles and Role.CODE not in roles:
        raise Refusal(Message("list_set_up.needs_code"))
    categories = _from_paths(rows, roles) if Role.LEVEL in roles else _from_parents(rows, roles)
    records = list(dict.fromkeys(map(astuple, categories)))
    for code, count in Counter(record[0] for record in records).items():
        if count > 1:
            raise Refusal(Message("list_set_up.code_twice", category=code))
    return list(records)


def _from_parents(rows: Sequence[Row], roles: Sequence[Role]) -> list[Category]:
    own = [Category(*(_cell(row, roles, role) for role in (Role.CODE, Role.PARENT, Role.LABEL))) for row in rows]
    codes = {category.code for category in own}
    for category, row in zip(own, rows, strict=True):
        category.required = _listed(_cells(row, roles, Role.REQUIRED))
        # Exports mark a top category in these ways.
        if category.parent == category.code or category.parent in {"0", "-", "-1", "NULL"} - codes:
            category.parent = ""
        if category.code and category.parent and category.parent not in codes:
            raise Refusal(Message("list_set_up.no_such_parent", category=category.code, parent=category.parent))
    return [category for category in own if category.code]


def _from_paths(rows: Sequence[Row], roles: Sequence[Role]) -> list[Category]:
    """A category that has no row or no code of its own gets its path as its code."""
    levels = _filled_down([_cells(row, roles, Role.LEVEL) for row in rows])
    is_slashed = roles.count(Role.LEVEL) == 1 and 2 * sum("/" in cells[0] for cells in levels) > len(levels)
    mark = "/" if is_slashed and not any(">" in cells[0] for cells in levels) else ">"
    paths = [tuple(filter(None, (part.strip() for cell in cells for part in cell.split(mark)))) for cells in levels]
    stated = {path: row for path, row in zip(paths, rows, strict=True) if path}
    codes = {path: _cell(row, roles, Role.CODE) for path, row in stated.items()}

    def category(path: tuple[str, ...], row: Row) -> Category:
        code = _cell(row, roles, Role.CODE) or " > ".join(path)
        parent = codes.get(path[:-1]) or " > ".join(path[:-1])
        return Category(
            code, parent, _cell(row, roles, Role.LABEL) or path[-1], _listed(_cells(row, roles, Role.REQUIRED))
        )

    found = []
    for path, row in zip(paths, rows, strict=True):
        found += [category(path[:depth], ()) for depth in range(1, len(path)) if path[:depth] not in stated]
        found += [category(path, row)] if path else []
    return found


def _filled_down(levels: list[list[str]]) -> list[list[str]]:
    """People write a group only in its first row."""
    for above, cells in pairwise(levels):
        first = next((place for place, cell in enumerate(cells) if cell), 0)
        cells[:first] = above[:first]
    return levels


def _cells(row: Row, roles: Sequence[Role], wanted: Role) -> list[str]:
    return [cell for cell, role in zip(row, roles, strict=False) if role == wanted]


def _cell(row: Row, roles: Sequence[Role], wanted: Role) -> str:
    return "".join(_cells(row, roles, wanted))


def _listed(cells: Iterable[str]) -> str:
    """A cell with bars has said how it is divided. A comma between digits is part of a number."""
    parts = (re.split(r"\|" if "|" in cell else r"[;\n]|(?<!\d),|,(?!\d)", cell) for cell in cells)
    return "|".join(dict.fromkeys(filter(None, (part.strip() for cell in parts for part in cell))))
