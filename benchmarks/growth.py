"""Whether time and memory grow in step with the input, and how quickly a file past a limit is refused."""

from __future__ import annotations

import zipfile
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa

from benchmarks.catalogue import catalogue, normalization
from benchmarks.files import write_csv, write_xlsx
from benchmarks.measure import Measurement, convert, measure

Input = tuple[Path, dict[str, Any]]
TRIM = {"type": "normalization", "transformations": [{"name": "trim_whitespaces"}]}
PIVOT = {"columns": [{"name": "k"}, {"name_from": "N", "value_from": "V"}]}
REFUSED, WITH_REJECTS = 1, 3


def _rows(count: int, path: Path) -> Input:
    return write_csv(catalogue(count), path), {"steps": [normalization()]}


def _columns(count: int, path: Path) -> Input:
    column = catalogue(500)["name"]
    return write_csv(pa.table({f"c{n}": column for n in range(count)}), path), {"steps": [TRIM]}


def _sheets(count: int, path: Path) -> Input:
    sheets = dict.fromkeys((f"S{n}" for n in range(count)), catalogue(200))
    return write_xlsx(sheets, path), {"format": {"sheets": [{"name": name, "columns": [None]} for name in sheets]}}


def _pivot_names(count: int, path: Path, keys: int = 500) -> Input:
    nth = np.arange(count * 20)
    return write_csv(pa.table({"k": nth % keys, "N": nth // 20, "V": nth}), path), {"format": PIVOT}


def _rejected_rows(count: int, path: Path) -> Input:
    return write_csv(catalogue(count), path), {"steps": [normalization(name={"type": "number"})]}


DIMENSIONS: dict[str, tuple[Callable[[int, Path], Input], int]] = {
    "rows": (_rows, 200_000),
    "columns": (_columns, 1_600),
    "sheets": (_sheets, 100),
    "distinct pivot names": (_pivot_names, 1_600),
    "rejected rows": (_rejected_rows, 100_000),
}


def _run(given: Input, statuses: tuple[int, ...]) -> Measurement:
    source, configuration = given
    command = convert(source, source.with_name("out.csv"), **configuration)
    return measure([*command, "--rejects", source.with_name("rejects.csv")], 2, statuses)


def measure_growth(folder: Path, scale: float) -> Iterator[tuple[str, Measurement, Measurement]]:
    for name, (make, usual) in DIMENSIONS.items():
        count = max(int(usual * scale), 1)
        yield f"{count:,} {name}", *(_run(make(n, folder / "case"), (0, WITH_REJECTS)) for n in (count, 10 * count))


def measure_refusals(folder: Path) -> Iterator[tuple[str, Measurement]]:
    path = folder / "case"

    def refused(**configuration: Any) -> Measurement:
        return _run((path, configuration), (REFUSED,))

    with path.open("wb") as stream:
        stream.truncate(5_100_000_000)
    yield "A file of 5.1 GB", refused()
    path.write_bytes(b",".join(b"c%d" % n for n in range(20)) + b"\n" + (b"a," * 19 + b"a\n") * 26_000_000)
    yield "520 million cells of CSV", refused()
    yield "20,000 columns", refused(**_columns(20_000, path)[1])
    yield "A pivot of 16,000 names for 320,000 rows", refused(**_pivot_names(16_000, path, keys=320_000)[1])
    same = pa.table({"k": ["x"] * 12_000, "v": np.arange(12_000)})
    write_xlsx({"A": same, "B": same}, path)
    sheets = [{"name": "A", "columns": [None]}, {"name": "B", "columns": [None], "join": {"on": ["k"]}}]
    yield "A join that would give 144 million rows", refused(format={"sheets": sheets})
    path.write_text("<item>" + "<a>" * 100_000)
    yield "XML nested 100,000 deep", refused(format={"sources": [{"root_paths": [["item"]]}]})
    with zipfile.ZipFile(path, "w") as archive:
        archive.writestr("xl/workbook.xml", "")
        archive.infolist()[0].file_size = 9_000_000_000
    yield "An archive that says it unpacks to 9 GB", refused()
