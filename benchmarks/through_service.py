"""Times the running service as its users meet it: uploads, lists, pages, review, SFTP and downloads."""

from __future__ import annotations

import html
import json
import re
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from statistics import median

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.catalogue import catalogue, normalization
from benchmarks.client import POLL_SECONDS, Client, Timing, running, timed
from benchmarks.files import write_csv
from benchmarks.measure import Measurement, check_agreement, measure, peer
from benchmarks.targets import UNIQUE, Bench, Figure
from tests.sftp.clients import Sender

ARTICLE = {
    "article_id1": "sku",
    "description": "description",
    "article_id2": "ean",
    "article_id3": "supplier_ref",
    "article_status": "active",
    "gross_price": "price",
    "order_units": "unit",
    "sales_units": "pack",
    "sales_organisation": "country",
    "variants": "colour",
}
LISTS = "masterdata/masterdatalist"


def _deliveries(folder: Path, rows: int) -> tuple[Path, Path]:
    """A list, and its successor with one price in ten changed and one row in a hundred new."""
    table = catalogue(rows + rows // 100, seed=5)
    table = pa.table({target: table[source] for target, source in ARTICLE.items()})
    prices = pc.if_else(pa.array(np.arange(len(table)) % 10 == 0), "1.25", table["gross_price"])
    later = table.set_column(table.column_names.index("gross_price"), "gross_price", prices)
    return write_csv(table.slice(0, rows), folder / "first.csv"), write_csv(later, folder / "second.csv")


def list_import(bench: Bench) -> Iterator[Figure]:
    with running(bench.folder) as client:
        yield _compare_list_import(client, bench.folder, bench.rows(100_000))


def _compare_list_import(client: Client, folder: Path, rows: int) -> Figure:
    first, second = _deliveries(folder, rows)
    seconds = []
    for attempt in range(3):
        number = client.create("lists/", name=f"Race {attempt}", list_type="articles", config={})
        client.run(f"lists/{number}/imports/", first)
        seconds.append(timed(partial(client.run, f"lists/{number}/imports/", second)))
    ours = Measurement(median(seconds), client.peak_megabytes(client.latest_job()))
    measure(peer("import_export", folder / "peer.sqlite3", first), repeats=1)
    theirs = measure(peer("import_export", folder / "peer.sqlite3", second), repeats=1)
    measure(peer("import_export", folder / "peer.sqlite3", second, folder / "theirs.csv"), repeats=1)
    export = re.findall(r'/admin/([^"]+export\.csv)', client.page(f"{LISTS}/{number}/records/"))[0]
    check_agreement(client.download(export, folder / "ours.csv"), folder / "theirs.csv")
    workload, ratio = f"List import, {rows:,} rows, upload to published", theirs.seconds / ours.seconds
    return Figure(workload, f"django-import-export: {theirs}", str(ours), f"{ratio:.2f}×", "8×", ratio >= 8, ratio)


def time_small_jobs(client: Client, folder: Path) -> Iterator[Timing]:
    project, file = (
        client.create("projects/", name="Small", steps=[normalization()]),
        write_csv(catalogue(1000), folder / "small.csv"),
    )
    yield Timing("1,000 rows, upload to done, API", timed(lambda: client.run("jobs/", file, project=project), 5))
    yield Timing(
        "1,000 rows, upload to done, admin", timed(lambda: client.form_job("jobs/job/add/", file, project=project), 5)
    )
    for number in range(50):
        columns = [{"name": f"column {number}.{n}"} for n in range(10)]
        client.create("input-formats/", name=f"Other {number}", file_type="csv", params={"columns": columns})
    client.create("input-formats/", name="Standard", file_type="csv", params=UNIQUE)
    yield Timing("The same, with 50 formats to try first", timed(lambda: client.run("jobs/", file, project=project), 5))


def time_large_jobs(client: Client, folder: Path, scale: float) -> Iterator[Timing]:
    project = client.create("projects/", name="Large", steps=[normalization()])
    for rows in (int(1_000_000 * scale), int(4_000_000 * scale)):
        file = write_csv(catalogue(rows), folder / "large.csv")
        seconds = timed(partial(client.run, "jobs/", file, project=project))
        peak = client.peak_megabytes(client.latest_job())
        note = f"{seconds / rows * 1e6:.1f} µs a row; the worker's peak is {peak:,.0f} MB"
        yield Timing(f"{rows * 20:,} cells of CSV, upload to done", seconds, note)


def time_review(client: Client, folder: Path, scale: float) -> Iterator[Timing]:
    table = catalogue(rows := int(1_000_000 * scale))
    weights = pc.if_else(pa.array(np.arange(rows) % 2 == 0), "n/a", table["weight"])
    file = write_csv(table.set_column(table.column_names.index("weight"), "weight", weights), folder / "half-bad.csv")
    project = client.create("projects/", name="Checked", steps=[normalization(weight={"type": "number"})])
    yield Timing(
        f"{rows:,} rows, half rejected: upload to review", timed(lambda: client.run("jobs/", file, project=project))
    )
    job = f"jobs/job/{client.latest_job()}"
    yield Timing("Job page", timed(lambda: client.page(f"{job}/change/"), 5))
    yield Timing("Review page", timed(lambda: client.page(f"{job}/review/?page=500"), 5))
    yield Timing(
        "Download the output as CSV", timed(lambda: client.download(f"{job}/download/output.csv/", folder / "got"))
    )
    yield Timing(
        "Download the output as xlsx", timed(lambda: client.download(f"{job}/download/output.xlsx/", folder / "got"))
    )
    page = client.page(f"{job}/review/")
    row, cell, seen, result = (
        re.findall(f'data-{name}="([^"]+)"', page)[0] for name in ("row", "cell", "seen", "result")
    )

    def follow_up(action: str, **fields: object) -> None:
        client.wait(client.form(f"{job}/review/{action}/", **fields).json()["id"])

    yield Timing("Preview a fix", timed(lambda: follow_up("preview_fix", row=row, cell=cell, value="1,5")))
    yield Timing("Explain a cell", timed(lambda: follow_up("explain", row=1, result=result)))
    client.form(f"{job}/review/fix/", row=row, cell=cell, value="0", seen=seen, everywhere="on")
    yield Timing(f"Apply a fix to {rows // 2:,} rows", timed(lambda: follow_up("apply")))
    yield Timing(
        "Wizard, upload to proposal",
        timed(lambda: client.form_job("jobs/job/wizard/", file, organization=client.organization)),
    )
    yield Timing("Dry run of a project", timed(lambda: client.run("dry-runs/", file, project=project)))


def time_rejected_workbook(client: Client, folder: Path, scale: float) -> Iterator[Timing]:
    project = client.create("projects/", name="All wrong", steps=[normalization(name={"type": "number"})])
    job = client.run("jobs/", write_csv(catalogue(rows := int(50_000 * scale)), folder / "bad.csv"), project=project)
    seconds = timed(lambda: client.download(f"jobs/job/{job['id']}/download/rejected.xlsx/", folder / "got"))
    yield Timing(f"Download {rows:,} rejected rows as xlsx, with highlights", seconds)


def time_lists(client: Client, folder: Path, scale: float, sftp_port: int) -> Iterator[Timing]:
    first, second = _deliveries(folder, rows := int(1_000_000 * scale))
    number = client.create("lists/", name="Large", list_type="articles", config={"file_name_patterns": ["*.csv"]})
    yield Timing(f"List of {rows:,} rows: first import", timed(lambda: client.run(f"lists/{number}/imports/", first)))
    yield Timing("Second import, with the comparison", timed(lambda: client.run(f"lists/{number}/imports/", second)))
    yield Timing(
        "Dry run of the list", timed(lambda: client.run("dry-runs/", first, list=number, config=json.dumps({})))
    )
    changes = re.findall(r'/admin/([^"]+/versions/\d+/)"', client.page(f"{LISTS}/{number}/versions/"))[0]
    yield Timing("Diff page", timed(lambda: client.page(f"{changes}?page=500"), 5))
    for name, words in (("a common word", "grün"), ("scattered records", "4711")):
        yield Timing(f"Record search, {name}", timed(partial(client.page, f"{LISTS}/{number}/records/?q={words}"), 5))

    sender = Sender(folder / "sender", sftp_port, f"org{client.organization}")
    client.form("sftp/key/add/", name="ERP", organization=client.organization, public_key=sender.public_key)
    sender.trust(html.unescape(re.findall(r">(\[127.0.0.1\]:\d+ [^<]+)", client.page("sftp/key/"))[0]))

    def deliver() -> None:
        sender.sftp(f"put {first}")
        deadline = time.monotonic() + 300
        while client.get(f"lists/{number}/versions/")["count"] < 3:
            if time.monotonic() > deadline:
                raise TimeoutError("The SFTP delivery was not published.")
            time.sleep(POLL_SECONDS)

    yield Timing("SFTP, put to published", timed(deliver))
