"""The standard job through `convert`, beside each peer's script."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.catalogue import catalogue, normalization
from benchmarks.files import elements, two_sheets, write_csv, write_xlsx, write_xml
from benchmarks.measure import Measurement, check_agreement, convert, measure, peer

UNIQUE = {"unique_columns": ["sku"]}
JOINED = {
    "sheets": [
        {"name": "Products", "columns": [None]},
        {"name": "Logistics", "columns": [None], "join": {"on": ["sku"]}},
    ],
    **UNIQUE,
}


@dataclass(frozen=True)
class Comparison:
    workload: str
    peer: str
    ours: Measurement
    theirs: Measurement
    target: float

    @property
    def ratio(self) -> float:
        return self.theirs.seconds / self.ours.seconds


def flat_xml(names: list[str]) -> dict[str, object]:
    return {"sources": [{"root_paths": [["item"]], "columns": [{"path": [name]} for name in names]}], **UNIQUE}


def compare_files(folder: Path, scale: float) -> Iterator[Comparison]:
    def race(
        workload: str, source: Path, params: object, peers: dict[str, tuple[str, float]], suffix: str = "csv"
    ) -> Iterator[Comparison]:
        ours, theirs = folder / f"ours.{suffix}", folder / f"theirs.{suffix}"
        for name, (call, target) in peers.items():
            script, *options = call.split()
            # Measured anew beside each peer, since a machine's speed drifts.
            own = measure(convert(source, ours, format=params, steps=[normalization()]))
            other = measure(peer(script, source, theirs, *options))
            check_agreement(ours, theirs)
            yield Comparison(workload, name, own, other, target)

    table = catalogue(rows := int(1_000_000 * scale))
    peers = {"pandas": ("pandas", 5), "petl": ("petl", 5), "DuckDB": ("duckdb", 1.25), "Polars": ("polars", 0.6)}
    yield from race(f"CSV, {rows:,} rows", write_csv(table, folder / "in.csv"), UNIQUE, peers)

    table = catalogue(rows := int(100_000 * scale))
    peers = {"pandas, openpyxl": ("pandas openpyxl", 8), "pandas, calamine": ("pandas calamine", 2)}
    yield from race(
        f"Excel, two joined sheets of {rows:,} rows", write_xlsx(two_sheets(table), folder / "in.xlsx"), JOINED, peers
    )

    source = write_xml(elements(table, *table.column_names), folder / "in.xml")
    yield from race(
        f"XML, {rows:,} records", source, flat_xml(table.column_names), {"pandas.read_xml": ("pandas", 2.5)}
    )

    source = write_csv(catalogue(rows := int(50_000 * scale)), folder / "in.csv")
    yield from race(
        f"Written as xlsx, {rows:,} rows", source, UNIQUE, {"pandas, openpyxl": ("pandas openpyxl", 8)}, "xlsx"
    )
