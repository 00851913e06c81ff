"""What the wizard's page draws, as JSON, cut to a size that a browser takes in at once."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import islice
from typing import Any

from transformations.messages.message import Message
from transformations.messages.report import Notice
from transformations.result import Result
from transformations.suggest.formats.pairs import numbered_patterns, varying_with_pairs
from transformations.suggest.formats.sheets import SheetView
from transformations.suggest.formats.xml_format import Record
from transformations.suggest.formats.xml_tree import Node

COLUMNS = 300
CHARACTERS = 120
ROWS_BELOW_HEADER = 15
PREVIEW_ROWS = 10
TREE_NODES = 3000
Json = dict[str, Any]


def _short(text: str) -> str:
    return text if len(text) <= CHARACTERS else f"{text[:CHARACTERS]}…"


def grids(views: Sequence[SheetView]) -> list[Json]:
    return [_grid(view) for view in views]


def _grid(view: SheetView) -> Json:
    choice, names = view.choice, view.names_by_position
    header = view.head[0].number if choice.transpose or view.has_names else choice.header_row or 1
    above = sum(row.number <= header for row in view.head)
    rows = view.head[: above + ROWS_BELOW_HEADER]
    width = min(max((position for position, name in enumerate(names, 1) if name), default=0), COLUMNS)
    width = max(width, *(min(row.extent, COLUMNS) for row in rows))
    return {
        "name": choice.name,
        "reason": view.reason,
        "row_count": len(view.table),
        "header_row": header,
        "columns": names[:width],
        "more_columns": sum(1 for name in names[width:] if name),
        "numbered": numbered_patterns(view.columns),
        "paired": sorted(view.columns.keys() - view.unpaired.keys()),
        "varying": varying_with_pairs(view.columns, choice.pairs or []),
        "rows": [{"number": row.number, "cells": list(map(_short, row.cells[:width]))} for row in rows],
    }


def tree(record: Record) -> Json:
    """The nodes in document order. The record's own come first when there are too many to show."""
    values = {node: path for path, node in record.values.items()}
    pairs = {record.inner[path]: (path, found) for path, found in record.pairs.items()}
    everything = list(record.root.walk())
    needed = {*record.node.ancestors(), *islice(record.node.walk(), TREE_NODES)}
    others = sorted((node for node in everything if node not in needed), key=lambda node: len(node.path))
    needed |= set(others[: max(TREE_NODES - len(needed), 100)])

    def describe(node: Node) -> Json:
        entry: Json = {"path": list(node.path), "count": node.count, "value": _short(node.value)}
        if node.repeats or not node.is_value:
            entry["may_be_record"] = True
        if node in values:
            entry |= {"column": values[node], "name": record.default_name(values[node])}
        if node in pairs:
            path, found = pairs[node]
            entry |= {"pair": path, "pair_name": found.name.tag}
        return entry

    return {
        "nodes": [describe(node) for node in everything if node in needed],
        "more": len(everything) - len(needed),
        "sender": record.sender and record.sender.value,
    }


def _in_brief(notice: Notice, with_places: bool) -> str:
    if with_places and notice.places:
        key = "in_brief.both" if notice.count > 1 else "in_brief.place"
        return Message(key, notice=notice.message, count=notice.count, place=notice.places[0])
    return Message("in_brief.count", notice=notice.message, count=notice.count) if notice.count > 1 else notice.message


def preview(result: Result, *, with_places: bool) -> Json:
    first = list(result.table.slice(0, PREVIEW_ROWS).columns.values())[:COLUMNS]
    notices = [notice for notice in result.report.notices if notice.code not in ("sheets_not_read", "title_rows")]
    return {
        "columns": list(result.table.columns),
        "rows": [list(map(_short, row)) for row in zip(*(column.text.to_pylist() for column in first), strict=True)],
        "notices": [_in_brief(notice, with_places) for notice in notices],
        "rejections": result.rejections(3) if with_places else [cause["cause"] for cause in result.report.causes],
    }
