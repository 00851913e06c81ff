"""A BMEcat catalogue with 3,000 features: against a script, and through the service."""

from __future__ import annotations

import html
import re
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from benchmarks.catalogue import catalogue
from benchmarks.client import Client, Timing, timed
from benchmarks.targets import Bench, Figure, Peer, against
from benchmarks.trade_files import FEATURES, FEATURES_OF_A_PRODUCT, write_bmecat

PRODUCTS = 100_000
# The rule rejects about one product in twenty.
FIELDS = [{"name": "price", "type": "number", "rules": [{"name": "min_value", "threshold": 45}]}]


def _write(rows: int, folder: Path, shape: str) -> Path:
    return write_bmecat(catalogue(rows, shape=shape), folder / "catalogue.xml", by_class=shape == "wordy")


def against_script(bench: Bench) -> Iterator[Figure]:
    rows = bench.rows(PRODUCTS)
    workload = f"BMEcat, {rows:,} products with {FEATURES_OF_A_PRODUCT} of {FEATURES:,} features, to Parquet"
    peers = [Peer("lxml `iterparse`", "lxml", 1)]
    return against(bench, workload, partial(_write, rows, bench.folder), peers, suffix="parquet", megabytes=1000)


def time_in_service(client: Client, bench: Bench) -> Iterator[Timing]:
    file, got = _write(bench.rows(PRODUCTS), bench.folder, "terse"), bench.folder / "got"

    def page(name: str, path: str) -> Timing:
        return Timing(name, timed(partial(client.page, path), 3))

    project = client.create("projects/", name="ETIM", steps=[{"type": "normalization", "fields": FIELDS}], key=["sku"])
    yield client.work("A job, upload to review", partial(client.run, "jobs/", file, project=project))
    job = f"jobs/job/{client.latest_job()}"
    yield page("Job page", f"{job}/change/")
    yield page("Review page", f"{job}/review/")
    yield client.work("Download the output as CSV", partial(client.download, f"{job}/download/output.csv/", got))
    yield client.work(
        "Wizard, upload to proposal",
        partial(client.form_job, "jobs/job/wizard/", file, organization=client.organization),
    )
    yield client.work("Dry run", partial(client.run, "dry-runs/", file, project=project))

    supplier = client.create("suppliers/", name="ETIM", project=project)
    yield client.work("A supplier's first delivery", partial(client.run, "jobs/", file, supplier=supplier))
    file.write_bytes(file.read_bytes().replace(b"1</PRICE_AMOUNT>", b"2</PRICE_AMOUNT>"))
    yield client.work("The second, with its comparison", partial(client.run, "jobs/", file, supplier=supplier))
    yield page("The delivery's page", f"jobs/job/{client.latest_job()}/change/")
    articles = f"catalogue/catalogue/{project}/"
    yield page("The first page of articles", articles)
    yield page("A search for a word", f"{articles}?q=bolt")
    yield page("A filter by a feature", f"{articles}?field=EF000123&value=true")
    yield page("An article", html.unescape(re.findall(r'/admin/([^"]+/article/[^"]+)', client.page(articles))[0]))
    file.unlink()
    got.unlink()
