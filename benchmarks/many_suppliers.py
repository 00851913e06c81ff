"""A catalogue of 150 suppliers: `python -m benchmarks.many_suppliers SCALE`, on an empty database, prints its rows."""

from __future__ import annotations

import os
import sys
import time
from collections.abc import Callable
from io import BytesIO
from pathlib import Path
from statistics import median
from typing import Any

import django
import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from benchmarks.catalogue import catalogue

SUPPLIERS, ARTICLES, REPEATS = 150, 4000, 5
OFFERED_BY = 20  # suppliers that have the article whose page is timed
STEPS = [{"type": "normalization", "fields": [{"name": "price", "type": "number"}, {"name": "ean", "type": "gtin"}]}]


def price_list(products: pa.Table, supplier: int, size: int, edition: int = 0) -> pa.Table:
    """Each later edition raises a tenth of the prices, and one in a hundred so far that a guard holds it."""
    rows = np.random.default_rng(supplier).choice(len(products) - 1, size, replace=False) + 1
    rows[0] *= supplier >= OFFERED_BY
    table, place = products.take(rows), np.arange(size)
    rise = np.select([place % 100 == 1, place % 10 == 0], [0.5, 0.01], 0) * edition
    prices = pc.round(pc.multiply(table["price"].cast(pa.float64()), pa.array(1 + rise)), 2)
    return table.set_column(table.column_names.index("price"), "price", prices.cast(pa.string()))


def deliver(supplier: Any, table: pa.Table) -> Any:
    from tests.admin import suppliers

    csv.write_csv(table, content := BytesIO())
    job = suppliers.deliver(supplier, content.getvalue())
    assert job.status in ("done", "review"), job.error
    return job


def timed(work: Callable[[int], object], before: Callable[[], None] = lambda: None) -> str:
    """The medians of the time that passed and of the processor's, and the number of queries."""
    from django.db import connection
    from django.test.utils import CaptureQueriesContext

    runs = []
    for repeat in range(REPEATS):
        before()
        with CaptureQueriesContext(connection) as queries:
            began = time.perf_counter(), time.process_time()
            work(repeat)
            runs.append((time.perf_counter() - began[0], time.process_time() - began[1]))
    passed, processor = (median(times) * 1000 for times in zip(*runs, strict=True))
    return f"{passed:.0f} | {processor:.0f} | {len(queries)}"


def stored_files() -> dict[Path, int]:
    from django.conf import settings

    return {path: path.stat().st_size for path in Path(settings.MEDIA_ROOT).rglob("*") if path.is_file()}


def forget() -> None:
    """Empties the catalogue's caches, and has Linux drop the stored files from memory."""
    from transformations.catalogue import assortment, overlaps

    assortment.own_columns.cache_clear()
    overlaps.products_in.cache_clear()
    for path in stored_files() if hasattr(os, "posix_fadvise") else ():
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)


def measure(scale: float) -> None:
    from django.core.management import call_command
    from django.test import Client
    from django.urls import reverse

    from imports.accounts.models import Organization, User
    from imports.catalogue.pages import article_url
    from imports.configuration.steps import replace_steps
    from imports.projects.models import Project

    call_command("migrate", verbosity=0)
    owned, user = {"organization": Organization.objects.create(name="Large")}, User.objects.create_user("manager")
    user.memberships.create(**owned, role="manager")
    client, size = Client(SERVER_NAME="localhost"), max(int(ARTICLES * scale), 10)
    client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
    guards = [{"column": "price", "rise_percent": 10, "fall_percent": 30}, {"column": "unit"}]
    project = Project.objects.create(**owned, name="Articles", key=["sku"], guards=guards)
    replace_steps(project, STEPS)
    products = catalogue(size * 100).rename_columns({"supplier_ref": "manufacturer_sku"})

    def add(number: int) -> Any:
        supplier = project.suppliers.create(**owned, name=f"Supplier {number:03}")
        return deliver(supplier, price_list(products, number, size))

    def time_deliveries(name: str, first: int) -> None:
        editions, before = [price_list(products, 0, size, first + n) for n in range(REPEATS)], stored_files()
        result = timed(lambda n: jobs.append(deliver(supplier, editions[n])))
        new = sum(length for path, length in stored_files().items() if path not in before) / REPEATS
        print(f"| {name}, which stores {new / 1e6:.1f} MB | {result} | |", flush=True)

    def get(url: str) -> None:
        assert client.get(url).status_code == 200, url

    jobs, supplier = [add(0)], project.suppliers.get()
    time_deliveries("A delivery, alone", 1)
    for number in range(1, SUPPLIERS):
        add(number)
    time_deliveries("A delivery, among all", 1 + REPEATS)
    articles, shared = reverse("admin:catalogue", args=[project.pk]), products.slice(0, 1).to_pylist()[0]
    pages = {
        "The first page of articles": articles,
        "A search for a common word": f"{articles}?q=bolt",
        "A search for three words": f"{articles}?q=bolt+inox+12",
        f"A search for a GTIN of {OFFERED_BY} suppliers": f"{articles}?q={shared['ean']}",
        "A filter by a field": f"{articles}?field=country&value=DE",
        f"An article with {OFFERED_BY} offers": article_url(supplier.pk, shared["sku"]),
        "The overlaps": reverse("admin:catalogue_overlaps", args=[project.pk]),
        "The board": reverse("admin:suppliers_supplier_changelist"),
        "A delivery's report": jobs[-1].get_absolute_url(),
    }
    for name, url in pages.items():
        get(url)  # loads its code and templates
        cold, warm = timed(lambda _, url=url: get(url), forget), timed(lambda _, url=url: get(url))  # type: ignore[misc]
        print(f"| {name} | {warm} | {' / '.join(cold.split(' | ')[:2])} |", flush=True)


if __name__ == "__main__":
    os.environ |= {"DJANGO_SETTINGS_MODULE": "sdm.settings", "SDM_LOG_LEVEL": "WARNING"}
    django.setup()
    measure(float(sys.argv[1]))
