"""The largest and the smallest CSV file, and how soon questions about a million rows are first answered."""

from __future__ import annotations

import json
import re
from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.catalogue import catalogue, join, normalization, replaced
from benchmarks.client import Client, running, timed
from benchmarks.files import write_csv
from benchmarks.measure import convert, measure
from benchmarks.memory import watching
from benchmarks.targets import UNIQUE, Bench, Figure

PARTS = 8
GIGABYTE = 1000
DEARER_ROW = 1.25  # what still counts as the same cost for each row, on a machine whose speed drifts


def _write_parts(table: pa.Table, path: Path, parts: int) -> Path:
    """The table several times over, each time with other keys."""
    for part in range(parts):
        write_csv(replaced(table, sku=join(table["sku"], str(part))), path, append=part > 0)
    return path


def _large(name: str, rows: int, seconds: float, megabytes: float, eighth: float) -> Figure:
    cost = seconds / (eighth * PARTS)
    return Figure(
        f"CSV, {rows * 20:,} cells, {name}",
        f"An eighth of the rows: {eighth:.2f} s",
        f"{seconds:.2f} s",
        f"{megabytes:,.0f} MB of anonymous memory; a row costs {cost:.2f}× as much",
        "1,000 MB; the same cost",
        megabytes < GIGABYTE and cost <= DEARER_ROW,
    )


def large_file(bench: Bench) -> Iterator[Figure]:
    table = catalogue(rows := bench.rows(1_000_000), shape=bench.shapes[-1])
    small, large = (_write_parts(table, bench.folder / f"{parts}.csv", parts) for parts in (1, PARTS))
    output = bench.folder / "out.csv"
    first, second = (measure(convert(f, output, format=UNIQUE, steps=[normalization()]), 1) for f in (small, large))
    yield _large("`convert`", rows * PARTS, second.seconds, second.anonymous, first.seconds)
    output.unlink()
    for name, prepare in (("a job", _job), ("a supplier's delivery with its comparison", _delivery)):
        seconds = []
        for parts, file in ((1, small), (PARTS, large)):
            with running(bench.folder) as client, watching(client.service.process.pid) as peak:
                seconds.append(timed(prepare(client, file, table, parts)))
        yield _large(name, rows * PARTS, seconds[1], peak.largest, seconds[0])
    small.unlink()
    large.unlink()


def _job(client: Client, file: Path, table: pa.Table, parts: int) -> Callable[[], object]:
    project = client.create("projects/", name="Large", steps=[normalization()])
    keyed = client.create("input-formats/", name="Keyed", file_type="csv", params=UNIQUE)
    return partial(client.run, "jobs/", file, project=project, input_format=keyed)


def _delivery(client: Client, file: Path, table: pa.Table, parts: int) -> Callable[[], object]:
    """The second delivery, which changes one price in ten."""
    project = client.create("projects/", name="Large", steps=[normalization()], key=["sku"])
    supplier = client.create("suppliers/", name="Large", project=project)
    client.run("jobs/", file, supplier=supplier)
    prices = pc.if_else(pa.array(np.arange(len(table)) % 10 == 0), "1.25", table["price"])
    _write_parts(replaced(table, price=prices), file, parts)

    def deliver() -> None:
        if not (job := client.run("jobs/", file, supplier=supplier))["articles"]["changed"]:
            raise RuntimeError(f"The delivery changed nothing: {job}")

    return deliver


def first_answers(bench: Bench) -> Iterator[Figure]:
    table = catalogue(rows := bench.rows(1_000_000), shape=bench.shapes[-1])
    weights = pc.if_else(pa.array(np.arange(rows) % 100 == 0), "n/a", table["weight"])
    file = write_csv(replaced(table, weight=weights), bench.folder / "in.csv")
    with running(bench.folder) as client:
        project = client.create("projects/", name="Checked", steps=[normalization(weight={"type": "number"})])
        job = f"jobs/job/{client.run('jobs/', file, project=project)['id']}"
        result = re.findall('data-result="([^"]+)"', client.page(f"{job}/review/"))[0]

        asked = count(rows // 2 + 1, 100)  # a row that was explained before is answered at once

        def explain() -> float:
            ask = partial(client.form, f"{job}/review/explain/", row=next(asked), result=result)
            return timed(lambda: client.wait(ask().json()["id"]))

        def dry_run(**unsaved: object) -> float:
            started = client.upload("dry-runs/", file, project=project, **unsaved)
            seconds = timed(lambda: client.wait(started, for_first_rows=True))
            client.wait(started)
            return seconds

        changed = json.dumps([normalization(weight={"type": "number", "decimals": 1})])
        asking: dict[str, Callable[[], float]] = {
            "Explain a cell": explain,
            "First rows of a changed step's preview, once uploaded": partial(dry_run, steps=changed),
            "First rows of a dry run, once uploaded": dry_run,
        }
        for name, ask in asking.items():
            seconds = median(ask() for _ in range(bench.runs))
            yield Figure(f"{name}, {rows:,} rows", "", "", f"{seconds:.2f} s", "0.5 s", seconds < 0.5)
    file.unlink()


def small_file(bench: Bench) -> Iterator[Figure]:
    source = write_csv(catalogue(100), bench.folder / "in.csv")
    command = convert(source, bench.folder / "out.csv", format=UNIQUE, steps=[normalization()])
    measured = measure(command, 5 * bench.runs, processor_time=bench.processor_time)
    seconds = round(measured.seconds, 2)
    yield Figure("`convert` on 100 rows", "", str(measured), f"{seconds:.2f} s", "0.3 s", seconds <= 0.3)
