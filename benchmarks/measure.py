"""Times whole processes, and checks that their outputs agree."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Mapping, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from statistics import median
from subprocess import PIPE
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
from pyarrow import csv

from benchmarks.memory import watching

ROOT = Path(__file__).resolve().parent.parent
# A child's peak memory starts at its parent's, so a small process in between does the measuring.
TIMER = """
import json, os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=sys.stderr).pid, 0)
processor = usage.ru_utime + usage.ru_stime
print(json.dumps([os.waitstatus_to_exitcode(status), time.perf_counter() - start, processor, usage.ru_maxrss]))
"""
SLOW_SECONDS = 8.0
LONG_TURN_SECONDS = 20.0  # such a race has only two turns
SHORT_TURN_SECONDS = 5.0  # such a race has three times the turns, since a hiccup weighs more in it


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float
    anonymous: float = 0

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


@dataclass(frozen=True)
class Race:
    ours: Measurement
    theirs: Measurement
    ratio: float


def _run(command: Sequence[object], statuses: Sequence[int] = (0,), processor_time: bool = False) -> Measurement:
    os.sync()  # or this run would pay for writing out the files of the one before
    timer = [sys.executable, "-c", TIMER, *map(str, command)]
    with subprocess.Popen(timer, stdout=PIPE, stderr=PIPE, text=True) as process, watching(process.pid) as anonymous:
        printed, errors = process.communicate()
    status, seconds, processor, peak = json.loads(printed)
    if status not in statuses:
        raise RuntimeError(f"{command} ended with {status}:\n{errors[-2000:]}")
    megabytes = max(peak / (1e6 if sys.platform == "darwin" else 1e3), anonymous.together)
    return Measurement(processor if processor_time else seconds, megabytes, anonymous.together)


def _median(runs: Sequence[Measurement]) -> Measurement:
    return Measurement(*map(median, zip(*map(astuple, runs), strict=True)))


def measure(
    command: Sequence[object], repeats: int = 3, statuses: Sequence[int] = (0,), processor_time: bool = False
) -> Measurement:
    """The median of a few runs. A slow command runs once."""
    first = _run(command, statuses, processor_time)
    more = 0 if first.seconds > SLOW_SECONDS else repeats - 1
    return _median([first, *(_run(command, statuses, processor_time) for _ in range(more))])


def race(commands: Mapping[Path, Sequence[object]], runs: int, processor_time: bool = False) -> Race:
    """The medians of alternating runs, since a machine's speed drifts. Ours is first, and each is under its output."""

    def anew(output: Path) -> Measurement:
        output.unlink(missing_ok=True)  # or the run would also pay for removing the one before
        return _run(commands[output], processor_time=processor_time)

    pairs: list[list[Measurement]] = []
    while not pairs or len(pairs) < _turns(runs, sum(run.seconds for run in pairs[0])):
        pairs.append(list(map(anew, commands)))
    own, other = map(_median, zip(*pairs, strict=True))
    return Race(own, other, median(second.seconds / first.seconds for first, second in pairs))


def _turns(runs: int, seconds: float) -> int:
    if seconds > LONG_TURN_SECONDS:
        return min(runs, 2)
    return runs * 3 if seconds < SHORT_TURN_SECONDS else runs


def convert(source: Path, target: Path, references: Any = None, **configuration: object) -> list[object]:
    """The `convert` command, with each keyword as one of its JSON files. `references` are lists as CSV text."""
    command: list[object] = [sys.executable, ROOT / "manage.py", "convert", source, "-o", target]
    for name, text in (references or {}).items():
        (path := target.with_name(f"{name}.csv")).write_text(text)
        command += ["--reference", f"{name}={path}"]
    for option, value in configuration.items():
        path = target.with_name(f"{option}.json")
        path.write_text(json.dumps(value))
        command += [f"--{option}", path]
    return [*command, "--list-type", "articles"] if "transformer" in configuration else command


def peer(script: str, *arguments: object) -> list[object]:
    return [sys.executable, ROOT / "benchmarks" / "peers" / f"{script}_job.py", *arguments]


def check_agreement(ours: Path, theirs: Path) -> None:
    """Every cell is equal, except that peers round the price as a float and may reorder the rows."""
    if ours.suffix == ".parquet":
        _check_filled_cells(ours, theirs)
        return
    first, second = _load(ours), _load(theirs)
    first, second = (table.sort_by(first.column_names[0]) for table in (first, second))
    for name in first.column_names:
        _check_column(name, first[name], second[name])


def _check_filled_cells(ours: Path, theirs: Path) -> None:
    """A script writes fewer columns, and nulls for empty cells. All at once would take gigabytes."""
    with pq.ParquetFile(ours) as own, pq.ParquetFile(theirs) as other:
        names = other.schema_arrow.names
        for start in range(0, len(names), 200):
            first, second = (file.read(names[start : start + 200]) for file in (own, other))
            for name in second.column_names:
                _check_column(name, first[name], second[name].fill_null(""))


def _check_column(name: str, ours: pa.ChunkedArray, theirs: pa.ChunkedArray) -> None:
    if name == "price":
        np.testing.assert_allclose(ours.cast(pa.float64()), theirs.cast(pa.float64()), rtol=1e-9)
    elif not ours.equals(theirs):
        raise RuntimeError(f"SDM and the peer differ in the column {name}.")


def _load(path: Path) -> pa.Table:
    if path.suffix == ".xlsx":
        return pa.Table.from_pandas(pd.read_excel(path, dtype=str, keep_default_na=False, engine="calamine"))
    with csv.open_csv(path) as start:
        texts = dict.fromkeys(start.schema.names, pa.string())
    return csv.read_csv(path, convert_options=csv.ConvertOptions(column_types=texts))
