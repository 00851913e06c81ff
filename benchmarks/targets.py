"""The figures that have a target: each is the worse of the two data sets."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import pyarrow as pa

from benchmarks.catalogue import SHAPES, catalogue, normalization
from benchmarks.files import elements, two_sheets, write_csv, write_xlsx, write_xml
from benchmarks.measure import Race, check_agreement, convert, peer, race

UNIQUE = {"unique_columns": ["sku"]}
JOINED = {
    "sheets": [
        {"name": "Products", "columns": [None]},
        {"name": "Logistics", "columns": [None], "join": {"on": ["sku"]}},
    ],
    **UNIQUE,
}


@dataclass(frozen=True)
class Bench:
    """Where and how large to measure."""

    folder: Path
    scale: float = 1
    runs: int = 3
    shapes: tuple[str, ...] = SHAPES
    processor_time: bool = False

    def rows(self, usual: int) -> int:
        return max(int(usual * self.scale), 10)


@dataclass(frozen=True)
class Figure:
    """A row of the table of targets."""

    workload: str
    against: str
    ours: str
    result: str
    target: str
    is_met: bool
    ratio: float | None = None  # the peer's time divided by ours


@dataclass(frozen=True)
class Peer:
    name: str
    call: str  # its script, and that script's options
    target: float


def against(
    bench: Bench,
    workload: str,
    write: Callable[[str], Path],
    peers: list[Peer],
    *,
    suffix: str = "csv",
    megabytes: int | None = None,
    **configuration: object,
) -> Iterator[Figure]:
    """Races `convert` against each peer on the file that `write` makes for each shape."""
    ours, theirs = bench.folder / f"ours.{suffix}", bench.folder / f"theirs.{suffix}"
    races: dict[Peer, list[Race]] = {rival: [] for rival in peers}
    for shape in bench.shapes:
        source = write(shape)
        for rival in peers:
            script, *options = rival.call.split()
            commands = {ours: convert(source, ours, **configuration), theirs: peer(script, source, theirs, *options)}
            races[rival].append(race(commands, bench.runs, bench.processor_time))
            check_agreement(ours, theirs)
        for file in (source, ours, theirs):
            file.unlink()
    for rival, each in races.items():
        worse = min(each, key=lambda one: one.ratio)
        others = "".join(f" ({one.ratio:.2f}× on the other data)" for one in each if one is not worse)
        result, is_met = f"{worse.ratio:.2f}×{others}", worse.ratio >= rival.target
        yield Figure(
            workload, f"{rival.name}: {worse.theirs}", str(worse.ours), result, f"{rival.target}×", is_met, worse.ratio
        )
    if megabytes:
        peak = max(one.ours.megabytes for each in races.values() for one in each)
        yield Figure(f"{workload}, memory", "", "", f"{peak:,.0f} MB", f"{megabytes:,} MB", peak <= megabytes)


def standard_job(
    bench: Bench, workload: str, rows: int, write: Callable[[pa.Table], Path], peers: list[Peer], **options: Any
) -> Iterator[Figure]:
    count = bench.rows(rows)
    return against(
        bench,
        workload.format(count),
        lambda shape: write(catalogue(count, shape=shape)),
        peers,
        steps=[normalization()],
        **options,
    )


def flat_xml(names: list[str]) -> dict[str, object]:
    return {"sources": [{"root_paths": [["item"]], "columns": [{"path": [name]} for name in names]}], **UNIQUE}


def csv_file(bench: Bench, peers: list[Peer] | None = None) -> Iterator[Figure]:
    usual = [Peer("pandas", "pandas", 6), Peer("DuckDB", "duckdb", 1.6), Peer("Polars", "polars", 0.8)]
    write = partial(write_csv, path=bench.folder / "in.csv")
    limit = None if peers else 400
    return standard_job(bench, "CSV, {:,} rows", 1_000_000, write, peers or usual, megabytes=limit, format=UNIQUE)


def workbook(bench: Bench, peers: list[Peer] | None = None) -> Iterator[Figure]:
    return standard_job(
        bench,
        "Excel, two joined sheets of {:,} rows",
        100_000,
        lambda table: write_xlsx(two_sheets(table), bench.folder / "in.xlsx"),
        peers or [Peer("pandas with calamine", "pandas calamine", 2.5)],
        format=JOINED,
    )


def xml_file(bench: Bench) -> Iterator[Figure]:
    return standard_job(
        bench,
        "XML, {:,} flat records",
        100_000,
        lambda table: write_xml(elements(table, *table.column_names), bench.folder / "in.xml"),
        [Peer("pandas.read_xml", "pandas", 4)],
        format=flat_xml(catalogue(1).column_names),
    )


def slower_peers(bench: Bench) -> Iterator[Figure]:
    yield from csv_file(bench, [Peer("petl", "petl", 5)])
    openpyxl = [Peer("pandas with openpyxl", "pandas openpyxl", 8)]
    yield from workbook(bench, openpyxl)
    write = partial(write_csv, path=bench.folder / "in.csv")
    yield from standard_job(bench, "Written as xlsx, {:,} rows", 50_000, write, openpyxl, suffix="xlsx", format=UNIQUE)
