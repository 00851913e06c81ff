"""Runs the benchmarks, and prints each part as a Markdown table."""

from __future__ import annotations

import os
import shutil
import subprocess
import sys
import tempfile
from argparse import ArgumentParser
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import chain
from pathlib import Path

from benchmarks import (
    catalogue_round,
    classification,
    enriching_round,
    features,
    sizes,
    supplier_round,
    targets,
    through_service,
)
from benchmarks.catalogue import SHAPES
from benchmarks.client import Client, Timing, running
from benchmarks.growth import measure_growth, measure_refusals
from benchmarks.price_lists import PriceLists
from benchmarks.targets import Bench, Figure
from benchmarks.wide import measure_widely
from tests.e2e.service import free_port
from tests.postgres import SEARCH_PATH, Postgres

TARGETS: dict[str, Callable[[Bench], Iterator[Figure]]] = {
    "csv": targets.csv_file,
    "excel": targets.workbook,
    "xml": targets.xml_file,
    "bmecat": features.against_script,
    "large": sizes.large_file,
    "answers": sizes.first_answers,
    "small": sizes.small_file,
}
WITH_TARGETS = TARGETS | {"peers": targets.slower_peers, "list": through_service.list_import}
WITH_TARGETS |= {"classification": classification.speed}
PARTS = (*WITH_TARGETS, "service", "round", "features", "wide", "home", "suppliers", "growth")


def row(*cells: object) -> None:
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def heading(*cells: str) -> None:
    print()
    row(*cells)
    row(*["---"] * len(cells))


def against_targets(bench: Bench, parts: Sequence[str], chart: Path | None) -> None:
    heading("Workload", "Against", "SDM", "Result", "Target")
    figures = []
    for part in parts:
        for figure in WITH_TARGETS[part](bench):
            figures.append(figure)
            verdict = "" if figure.is_met else ", missed"
            row(figure.workload, figure.against, figure.ours, figure.result, figure.target + verdict)
    if chart:
        from benchmarks.chart import draw

        draw(figures, chart)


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


def suppliers_round(folder: Path, scale: float, only: str) -> None:
    lists = PriceLists(max(int(300_000 * scale), 200), folder)
    heading(f"A supplier of {lists.rows:,} articles", "Seconds", "Anonymous memory")
    with running(folder, port := free_port()) as client:
        stages: dict[str, Callable[[Client, PriceLists], Iterator[Timing]]] = {
            "channels": partial(supplier_round.time_channels, sftp_port=port),
            "decisions": supplier_round.time_decisions,
            "corrections": supplier_round.time_corrections,
            "catalogue": catalogue_round.time_catalogue,
            "set-up": enriching_round.time_set_up,
            "unknown values": enriching_round.time_unknown_values,
            "classification": enriching_round.time_classification,
            "pictures": enriching_round.time_pictures,
        }
        for timing in (each for name, stage in stages.items() if only in name for each in stage(client, lists)):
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
    main_parts = f"run only this part; `targets` stands for {', '.join(TARGETS)}"
    parser.add_argument("--part", action="append", choices=("targets", *PARTS), help=main_parts)
    parser.add_argument("--runs", type=int, default=3, help="how often SDM and a peer take turns")
    parser.add_argument("--shape", choices=SHAPES, help="use only this data set")
    parser.add_argument("--processor-time", action="store_true", help="compare processor time, on a busy machine")
    parser.add_argument("--scale", type=float, default=1, help="multiplies every number of rows")
    parser.add_argument(
        "--only", default="", help="only those cases of `wide` and stages of `round` whose name holds this"
    )
    parser.add_argument("--chart", type=Path, help="where to draw the comparison with the peers")
    arguments = parser.parse_args()
    parts = [part for given in arguments.part or PARTS for part in (TARGETS if given == "targets" else [given])]
    shapes = (arguments.shape,) if arguments.shape else SHAPES
    with tempfile.TemporaryDirectory(prefix="sdm-bench-") as name:
        bench = Bench(Path(name), arguments.scale, arguments.runs, shapes, arguments.processor_time)
        if chosen := [part for part in parts if part in WITH_TARGETS]:
            against_targets(bench, chosen, arguments.chart)
        if "service" in parts:
            service(Path(name), arguments.scale)
        if "round" in parts:
            suppliers_round(Path(name), arguments.scale, arguments.only)
        if "features" in parts:
            heading("With 3,000 features", "Seconds", "")
            with running(bench.folder) as client:
                for timing in features.time_in_service(client, bench):
                    row(timing.name, f"{timing.seconds:.2f}", timing.note)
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
