"""The cost for each cell of other ordinary work, as a multiple of the standard job on the same file type."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from benchmarks.cases import csv_cases, excel_cases, xml_cases
from benchmarks.measure import Measurement, convert, measure

WITH_REJECTS = 3


@dataclass(frozen=True)
class Cost:
    name: str
    measured: Measurement
    relative: float


def measure_widely(folder: Path, scale: float, only: str = "") -> Iterator[Cost]:
    for kind, cases, rows in (("CSV", csv_cases, 500_000), ("Excel", excel_cases, 60_000), ("XML", xml_cases, 60_000)):
        standard = 0.0
        for case in cases(int(rows * scale)):
            name = f"{kind}: {case.name}"
            if standard and only not in name:
                continue
            command = convert(case.write(folder / "case"), folder / f"out.{case.output}", **case.configuration)
            measured = measure([*command, "--rejects", folder / "rejects.csv"], 2, (0, WITH_REJECTS))
            standard = standard or measured.seconds / case.cells
            yield Cost(name, measured, measured.seconds / case.cells / standard)
