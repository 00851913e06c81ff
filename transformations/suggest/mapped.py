"""Suggestions for a list's columns, and what saved mappings teach for the next file."""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from transformations.expressions.column import parse_column_expression
from transformations.masterdata.schemas import SCHEMAS
from transformations.suggest.field_types import is_padding
from transformations.suggest.mappings import Pair, Suggester
from transformations.table.table import Table

# After one of these the target is no longer the column itself: grams made from kilograms, say.
RESHAPING = {"multiply", "regex", "set_value"}


def pairs_in_step(step: Mapping[str, Any]) -> Iterator[Pair]:
    for field in step.get("fields", []):
        if not _reshapes(field):
            yield from pairs_in_columns({field["name"]: field.get("from") or field["name"]})
            yield from ((field["name"], alias) for alias in field.get("aliases", []))
            for exception in field.get("exceptions", []):
                if not _reshapes(exception):
                    yield from pairs_in_columns({field["name"]: exception.get("from")})


def _reshapes(owner: Mapping[str, Any]) -> bool:
    return any(entry["name"] in RESHAPING and not is_padding(entry) for entry in owner.get("transformations", []))


def pairs_in_columns(columns: Mapping[str, str | None]) -> Iterator[Pair]:
    for target, expression in columns.items():
        if (source := parse_column_expression(expression or "")).kind == "column":
            yield target, source.columns[0]


def suggest_for_list(
    table: Table, list_type: str, config: Mapping[str, Any], earlier: Sequence[Pair]
) -> dict[str, Any]:
    """For the list's columns that are not mapped yet, or mapped to a column that this file lacks."""
    columns = config.get("columns") or {}
    sources = {target: parse_column_expression(expression or "") for target, expression in columns.items()}
    working = {
        target: [table.names.find(name) for name in source.columns]
        for target, source in sources.items()
        if source.kind not in ("column", "nothing") or table.names.find(*source.columns)
    }
    suggester = Suggester(table, earlier, dict(pairs_in_columns(columns)))
    open_targets = [target for target in SCHEMAS[list_type].columns if target not in working]
    found = suggester.suggest(open_targets, [name for names in working.values() for name in names if name])
    return suggester.as_json([suggestion for suggestion in found if suggestion.source or suggestion.candidates])
