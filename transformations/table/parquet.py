"""Tables in Parquet files. Beside the text, hidden columns keep each row's id and the known numbers."""

from __future__ import annotations

import json
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pyarrow as pa

from transformations.names import Names
from transformations.table import arrays, packed
from transformations.table.column import Column, ValueType
from transformations.table.row_groups import PIECE_BYTES, Source, column_in_pieces, open_parquet, pieces_of, write_arrow
from transformations.table.sparse import Sparse
from transformations.table.spool import spooled_field
from transformations.table.table import Table

GROUPS_IN_A_BATCH = 4
NAMES_KEY, NOTES_KEY, ABSENT_KEY = b"sdm.columns", b"sdm.notes", b"sdm.absent"
TYPES_KEY, CELLS_KEY, SAME_KEY, USUAL_KEY = b"sdm.types", b"sdm.cells", b"sdm.same", b"sdm.usual"


def write_table(
    table: Table,
    target: Source,
    notes: dict[str, int] | None = None,
    *,
    with_writers: bool = False,
    with_cells: bool = False,
) -> None:
    """Columns are stored by position, so that no name of a user's can collide with a hidden one."""
    stored: dict[str, object] = {"id": table.ids}
    firsts: dict[int, int] = {}  # a column that stands under several names is stored once
    same = [firsts.setdefault(id(column), position) for position, column in enumerate(table.columns.values())]
    usual, is_wide = (
        {},
        packed.is_wide([column.text for n, column in enumerate(table.columns.values()) if same[n] == n]),
    )
    for position, column in enumerate(table.columns.values()):
        if same[position] != position:
            continue
        stored[f"text{position}"] = column.text
        for field, marks in (
            (f"known{position}", column.known),
            (f"known{position}by", column.writers if with_writers else None),
        ):
            if marks is not None and is_wide and isinstance(column.text, Sparse):
                usual[field], stored[field] = packed.marks_as_text(marks)
            elif marks is not None:
                stored[field] = marks
    absent = [name for name, column in table.columns.items() if column.is_absent]
    types = {name: column.type for name, column in table.columns.items() if column.type}
    facts: dict[bytes, object] = {
        NAMES_KEY: list(table.columns),
        NOTES_KEY: notes or {},
        ABSENT_KEY: absent,
        TYPES_KEY: types,
    }
    if with_cells:
        facts[CELLS_KEY] = {name: column.cells for name, column in table.columns.items()}
    facts |= {SAME_KEY: same, USUAL_KEY: usual}
    write_arrow(packed.packed(stored, {key: json.dumps(value) for key, value in facts.items()}), target)


class StoredTable:
    """Reads only the groups of rows, and the columns, that are asked for."""

    def __init__(self, source: Source) -> None:
        self.file = open_parquet(source)
        schema = self.file.schema_arrow
        names = packed.field_names(schema)
        self.fields, self.ordinary = set(names), set(schema.names)
        listed = (schema.metadata or {}).get(NAMES_KEY)
        self.notes: dict[str, int] = json.loads((schema.metadata or {}).get(NOTES_KEY, "{}"))
        self.absent = set(json.loads((schema.metadata or {}).get(ABSENT_KEY, "[]")))
        self.types: dict[str, ValueType] = json.loads((schema.metadata or {}).get(TYPES_KEY, "{}"))
        self.cells: dict[str, list[str]] = json.loads((schema.metadata or {}).get(CELLS_KEY, "{}"))
        self.plain = listed is None  # written by write_arrow, under its own column names
        self.columns: list[str] = [name for name in names if name != "_id"] if listed is None else json.loads(listed)
        self.id_field = "_id" if self.plain else "id"
        self.usual: dict[str, int] = json.loads((schema.metadata or {}).get(USUAL_KEY, "{}"))
        same = json.loads((schema.metadata or {}).get(SAME_KEY, "[]")) or range(len(self.columns))
        self.stored_as = {
            name: (name, "") if self.plain else (f"text{n}", f"known{n}")
            for n, name in zip(same, self.columns, strict=True)
        }

    def __len__(self) -> int:
        return int(self.file.metadata.num_rows)

    @property
    def size(self) -> int:
        """Bytes, once it is loaded."""
        return sum(self.file.metadata.row_group(group).total_byte_size for group in range(self.file.num_row_groups))

    def ids(self) -> arrays.Index:
        return arrays.as_index(self.file.read([self.id_field])[self.id_field])

    def where(self, name: str, test: Callable[[arrays.Text], pa.Array]) -> arrays.Mask:
        """Tests a column a piece at a time."""
        if self.stored_as[name][0] not in self.ordinary:
            return arrays.where(test, self.column(name).text)
        found = (arrays.as_mask(test(piece)) for piece in column_in_pieces(self.file, self.stored_as[name][0]))
        return np.concatenate([np.zeros(0, bool), *found])

    def column(self, name: str) -> Column:
        fields = [field for field in (*self.stored_as[name], f"{self.stored_as[name][1]}by") if field in self.fields]
        return self._as_column(packed.unpacked(self._spooled(self._in_file(fields)), fields), name)

    def _in_file(self, fields: Sequence[str]) -> list[str]:
        own = [field for field in fields if field in self.ordinary]
        return own if len(own) == len(fields) else [*own, *packed.LISTS]

    def read(self) -> Table:
        return self.as_table(self._spooled())

    def _spooled(self, fields: list[str] | None = None) -> pa.Table:
        if len(self) <= arrays.SLICE_ROWS:
            return self.file.read(fields)
        groups = range(self.file.num_row_groups)
        step = max(min(len(groups) * 4 * PIECE_BYTES // self.size, len(groups) * arrays.SLICE_ROWS // len(self)), 1)
        parts = (self.file.read_row_groups(groups[start : start + step], fields) for start in groups[::step])
        return pa.concat_tables(
            [pa.table(list(map(spooled_field, part.columns)), schema=part.schema) for part in parts]
        )

    def find(self, name: str) -> str | None:
        return name if name in self.stored_as else self.names.find(name)

    @cached_property
    def names(self) -> Names:
        return Names(self.columns)

    def only(self, names: Sequence[str]) -> Table:
        """These columns, spelt as they are asked for. One that is not stored is empty."""
        return self._named(self.file.read(self._in_file(self._fields_of(names)), use_threads=False), names)

    def some(self, names: Sequence[str], rows: arrays.Index) -> Iterator[Table]:
        """As `only`, for ascending rows, a piece at a time."""
        pieces = pieces_of(self.file, rows, self._in_file(self._fields_of(names)))
        return (self._named(piece, names) for piece in pieces)

    def _fields_of(self, names: Sequence[str]) -> list[str]:
        fields = (field for name in filter(None, map(self.find, names)) for field in self.stored_as[name])
        return [self.id_field, *(field for field in dict.fromkeys(fields) if field in self.fields)]

    def _named(self, data: pa.Table, names: Sequence[str]) -> Table:
        found = {name: self.find(name) for name in names}
        fields = packed.unpacked(data, set(self._fields_of(names)))
        columns = {n: self._as_column(fields, own) if own else Column.of("", len(data)) for n, own in found.items()}
        return Table(columns, arrays.as_index(data[self.id_field]))

    def batches(self) -> Iterator[Table]:
        groups = range(self.file.num_row_groups)
        for start in groups[::GROUPS_IN_A_BATCH]:
            yield self.as_table(self.file.read_row_groups(groups[start : start + GROUPS_IN_A_BATCH]))

    def take(self, rows: arrays.Index) -> Table:
        return self.as_table(pa.concat_tables(pieces_of(self.file, rows)))

    def as_table(self, data: pa.Table) -> Table:
        fields, firsts = packed.unpacked(data), {stored: name for name, stored in self.stored_as.items()}
        columns = {stored: self._as_column(fields, name) for stored, name in firsts.items()}
        return Table(
            {name: columns[self.stored_as[name]] for name in self.columns}, arrays.as_index(data[self.id_field])
        )

    def _as_column(self, fields: dict[str, arrays.Text], name: str) -> Column:
        def marks(field: str, kind: type) -> Any:
            if not known or field not in fields:
                return None
            if field in self.usual:
                return packed.marks_from_text(self.usual[field], fields[field], kind)
            return fields[field].to_numpy()

        text, known = self.stored_as[name]
        return Column(
            fields[text] if fields[text].type == pa.string() else fields[text].cast(pa.string()),
            marks(known, bool),
            writers=marks(f"{known}by", np.int8),
            is_absent=name in self.absent,
            type=self.types.get(name),
        )
