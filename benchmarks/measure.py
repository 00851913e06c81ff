"""Times whole processes, and checks that their outputs agree."""

from __future__ import annotations

import json
import os
import subprocess
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

ROOT = Path(__file__).resolve().parent.parent
# A child's peak memory starts at its parent's, so a small process in between does the measuring.
TIMER = """
import json, os, subprocess, sys, time
start = time.perf_counter()
_, status, usage = os.wait4(subprocess.Popen(sys.argv[1:], stdout=sys.stderr).pid, 0)
print(json.dumps([os.waitstatus_to_exitcode(status), time.perf_counter() - start, usage.ru_maxrss]))
"""
SLOW_SECONDS = 8.0


@dataclass(frozen=True)
class Measurement:
    seconds: float
    megabytes: float

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s, {self.megabytes:,.0f} MB"


def measure(command: Sequence[object], repeats: int = 3, statuses: Sequence[int] = (0,)) -> Measurement:
    """The quickest of a few runs. A slow command runs once."""
    runs = []
    for _ in range(repeats):
        os.sync()  # or this run would pay for writing out the files of the one before
        done = subprocess.run(
            [sys.executable, "-c", TIMER, *map(str, command)], capture_output=True, text=True, check=True
        )
        status, seconds, peak = json.loads(done.stdout)
        if status not in statuses:
            raise RuntimeError(f"{command} ended with {status}:\n{done.stderr[-2000:]}")
        runs.append(Measurement(seconds, peak / (1e6 if sys.platform == "darwin" else 1e3)))
        if seconds > SLOW_SECONDS:
            break
    return min(runs, key=lambda run: run.seconds)


def convert(source: Path, target: Path, **configuration: object) -> list[object]:
    """The `convert` command, with each keyword as one of its JSON files."""
    command: list[object] = [sys.executable, ROOT / "manage.py", "convert", source, "-o", target]
    for option, value in configuration.items():
        path = target.with_name(f"{option}.json")
        path.write_text(json.dumps(value))
        command += [f"--{option}", path]
    return [*command, "--list-type", "articles"] if "transformer" in configuration else command


def peer(script: str, *arguments: object) -> list[object]:
    return [sys.executable, ROOT / "benchmarks" / "peers" / f"{script}_job.py", *arguments]


def check_agreement(ours: Path, theirs: Path) -> None:
    """Every cell is equal, except that peers round the price as a float and may reorder the rows."""
    first, second = (frame.sort_values(frame.columns[0], ignore_index=True) for frame in map(_load, (ours, theirs)))
    prices = {"price": float} if "price" in first else {}
    pd.testing.assert_frame_equal(first.astype(prices), second[first.columns].astype(prices), rtol=1e-9)


def _load(path: Path) -> pd.DataFrame:
    if path.suffix == ".xlsx":
        return pd.read_excel(path, dtype=str, keep_default_na=False, engine="calamine")
    return pd.read_csv(path, dtype=str, keep_default_na=False)
