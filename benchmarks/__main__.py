"""Runs the benchmarks, and prints each part as a Markdown table."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import chain
from pathlib import Path

from benchmarks import through_service
from benchmarks.against_peers import compare_files
from benchmarks.chart import draw
from benchmarks.client import Client
from benchmarks.growth import measure_growth, measure_refusals
from benchmarks.wide import measure_widely
from tests.e2e.service import Service, free_port
from tests.postgres import SEARCH_PATH, Postgres

PARTS = ("peers", "service", "wide", "home", "suppliers", "growth")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


@contextmanager
def running(folder: Path, sftp_port: int = 0) -> Iterator[Client]:
    with Service(Path(tempfile.mkdtemp(dir=folder)), SDM_SFTP_PORT=str(sftp_port)) as service:
        yield Client(service)


def peers(folder: Path, scale: float, chart: Path | None) -> None:
    heading("Workload", "Peer", "The peer", "SDM", "Ratio", "Target")
    comparisons = []
    with running(folder) as client:
        for c in chain(compare_files(folder, scale), through_service.compare_list_import(client, folder, scale)):
            comparisons.append(c)
            row(
                c.workload,
                c.peer,
                c.theirs,
                c.ours,
                f"{c.ratio:.2f}×",
                f"{c.target}×{'' if c.ratio >= c.target else ', missed'}",
            )
    if chart:
        draw(comparisons, chart)


def service(folder: Path, scale: float) -> None:
    heading("Through the service", "Seconds", "")
    with running(folder, port := free_port()) as client:
        for timing in chain(
            through_service.time_small_jobs(client, folder),
            through_service.time_large_jobs(client, folder, scale),
            through_service.time_review(client, folder, scale),
            through_service.time_rejected_workbook(client, folder, scale),
            through_service.time_lists(client, folder, scale, port),
        ):
            row(timing.name, f"{timing.seconds:.2f}", timing.note)


def home(folder: Path, scale: float) -> None:
    def poll(database: str, url: str) -> None:
        variables = {"SDM_DATA_DIR": str(folder / database), "SDM_DATABASE_URL": url}
        command = [sys.executable, "-m", "benchmarks.home_page", str(jobs)]
        row(database, subprocess.check_output(command, env=os.environ | variables, text=True).strip())

    heading(f"A poll of the home page, with {(jobs := int(50_000 * scale)):,} jobs", "Processor time, ms")
    poll("SQLite", "")
    if shutil.which("initdb", path=SEARCH_PATH):
        with Postgres() as server:
            poll("PostgreSQL", server.url)


def suppliers(folder: Path, scale: float) -> None:
    heading("With 150 suppliers", "Time, ms", "Processor time, ms", "Queries", "Both times, cold")
    variables = {"SDM_DATA_DIR": str(folder / "suppliers"), "SDM_DATABASE_URL": ""}
    subprocess.check_call([sys.executable, "-m", "benchmarks.many_suppliers", str(scale)], env=os.environ | variables)


def growth(folder: Path, scale: float) -> None:
    heading("Input", "As given", "Ten times as many", "Time", "Memory")
    for name, small, large in measure_growth(folder, scale):
        row(name, small, large, f"{large.seconds / small.seconds:.1f}×", f"{large.megabytes / small.megabytes:.1f}×")
    heading("Past a limit", "Refused in")
    for name, measured in measure_refusals(folder):
        row(name, measured)


def main() -> None:
    parser = ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("--part", action="append", choices=PARTS, help="run only this part")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every number of rows")
    parser.add_argument("--only", default="", help="in the wide part, only the cases whose name holds this")
    parser.add_argument("--chart", type=Path, help="where to draw the comparison with the peers")
    arguments = parser.parse_args()
    parts = arguments.part or PARTS
    with tempfile.TemporaryDirectory(prefix="sdm-bench-") as name:
        if "peers" in parts:
            peers(Path(name), arguments.scale, arguments.chart)
        if "service" in parts:
            service(Path(name), arguments.scale)
        if "wide" in parts:
            heading("Other work", "Measured", "Cost of a cell, against the standard job")
            for cost in measure_widely(Path(name), arguments.scale, arguments.only):
                row(cost.name, cost.measured, f"{cost.relative:.1f}×")
        if "home" in parts:
            home(Path(name), arguments.scale)
        if "suppliers" in parts:
            suppliers(Path(name), arguments.scale)
        if "growth" in parts:
            growth(Path(name), arguments.scale)


main()
