"""Through the running service: setting a supplier up, explanations, and the queues of values and categories."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator
from functools import partial
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from PIL import Image

from benchmarks.catalogue import join
from benchmarks.client import Client, Timing
from benchmarks.enriching import LISTS
from benchmarks.files import elements, write_xlsx, write_xml
from benchmarks.price_lists import CHECKS, PriceLists, add_project, in_german

SET_UP = "suppliers/supplier/set-up"


def time_set_up(client: Client, lists: PriceLists) -> Iterator[Timing]:
    project, table = add_project(client, "Set up"), lists.edition(0)
    records = elements(in_german(table), *in_german(table).column_names)
    for kind, write in {
        "CSV": partial(lists.write, table),
        "xlsx": partial(write_xlsx, {"Preise": in_german(table)}, lists.folder / "preise.xlsx"),
        "XML": partial(write_xml, records, lists.folder / "preise.xml"),
    }.items():
        yield from _set_up(client, lists, project, kind, file := write())
        file.unlink()


def _set_up(client: Client, lists: PriceLists, project: int, kind: str, file: Path) -> Iterator[Timing]:
    jobs: list[int] = []

    def step(name: str, path: str, upload: Path | None = None, /, **fields: object) -> Timing:
        return client.work(f"{kind}: {name}", lambda: jobs.append(client.form_job(path, upload, **fields)))

    asked = {"name": kind, "project": project, "organization": client.organization}
    yield step("set up a supplier, upload to format", f"{SET_UP}/", file, **asked)
    yield step("format to proposed columns", f"{SET_UP}/{jobs[0]}/format/", proposal=jobs[0])
    proposed = client.filled_in(columns := f"{SET_UP}/{jobs[1]}/columns/", "source-0")
    chosen = {name: value or "none" for name, value in proposed.items() if name.startswith("source-")}
    yield step("columns to first delivery", columns, **proposed | chosen)
    yield client.work(f"{kind}: explain a cell", partial(_explain, client, jobs[2], 1))
    supplier = next(each for each in client.get("suppliers/")["results"] if each["name"] == kind)
    tried = {"input_format": supplier["input_formats"][0], "steps": json.dumps([*supplier["steps"], CHECKS])}
    started = client.upload("dry-runs/", file, **tried)
    yield client.work(f"{kind}: a dry run's first answer", partial(client.wait, started, for_first_rows=True))
    client.wait(started)


def _explain(client: Client, job: int, column: int) -> None:
    result = re.findall('data-result="([^"]+)"', client.page(review := f"jobs/job/{job}/review/"))[0]
    client.wait(client.form(f"{review}explain/", row=2, result=result, column=column).json()["id"])


def _add_list(client: Client, folder: Path, name: str) -> None:
    (file := folder / f"{name}.csv").write_text(LISTS[name])
    client.run(f"lists/{client.create('lists/', name=name, list_type='custom', config={})}/imports/", file)


def time_unknown_values(client: Client, lists: PriceLists) -> Iterator[Timing]:
    for name in LISTS:
        _add_list(client, lists.folder, name)
    colours = {"list": "colours", "column": "code", "synonyms": ["synonyms"]}
    fields = [
        {"name": "colour", "type": "select", "options_from": colours},
        {"name": "category", "type": "category", "tree": "tree"},
    ]
    project = add_project(client, "Listed", {"type": "normalization", "fields": fields})
    supplier, table = lists.add_supplier(client, "Listed", project), lists.articles
    unknown = pc.if_else(lists.every(5), join("Farbton ", table["width"]), table["colour"])
    paths = pa.array([line.split(",")[2] for line in LISTS["tree"].splitlines()[13:]])
    file = lists.write(lists.edition(0, colour=unknown, category=paths.take(np.arange(lists.rows) % len(paths))))
    yield client.work(
        "A delivery with an unknown colour in every fifth row", partial(client.run, "jobs/", file, supplier=supplier)
    )
    queue = f"dictionaries/dictionary/?job={client.latest_job()}"
    yield client.look("The queue of unknown values", queue)
    picks = dict.fromkeys(re.findall('name="(pick-[^"]+)"', client.page(queue)), "option:red")
    yield client.work(f"Save {len(picks)} choices, to the new result", partial(client.form_job, queue, **picks))
    job = client.get(f"jobs/?supplier={supplier}")["results"][0]["id"]
    yield client.work("Explain a value from a list", partial(_explain, client, job, table.column_names.index("colour")))
    yield client.look("The categories", f"catalogue/catalogue/{project}/categories/")
    yield client.look("Completeness", f"catalogue/catalogue/{project}/completeness/")


def time_classification(client: Client, lists: PriceLists) -> Iterator[Timing]:
    project = add_project(client, "Classified", {"type": "classification", "name": "category", "from": ["name"]})
    known, new = (lists.add_supplier(client, name, project) for name in ("Known", "New"))
    titles = join(lists.articles["name"], " ", lists.articles["brand"], " ", lists.articles["supplier_ref"])
    nouns = pc.replace_substring_regex(titles, " .*", "")
    client.run("jobs/", lists.write(lists.edition(0, name=titles, category=nouns)[:1000]), supplier=known)
    file = lists.write(lists.edition(0, name=join(titles, " neu"), category=pc.if_else(lists.every(2), nouns, "")))
    yield client.work("A delivery that lacks half its categories", partial(client.run, "jobs/", file, supplier=new))
    job = f"jobs/job/{(number := client.latest_job())}"
    yield client.look("The proposed categories", f"{job}/categories/")
    yield client.look("Proposed categories with a word", f"{job}/categories/?q=inox")
    page = client.page(f"{job}/categories/")
    shown = {name: re.findall(f'data-{name}="([^"]+)"', page)[0] for name in ("group", "shown", "result")}
    confirm = partial(client.form, f"{job}/categories/confirm/", category=shown["group"], **shown)
    yield client.work(f"Confirm a category for {int(shown['shown']):,} rows", confirm)
    yield client.work("Apply the confirmed categories", lambda: client.wait(client.create(f"jobs/{number}/apply/")))
    column = lists.articles.column_names.index("category")
    yield client.work("Explain a category", partial(_explain, client, number, column))


def time_pictures(client: Client, lists: PriceLists) -> Iterator[Timing]:
    count, table = min(lists.rows, max(lists.rows // 50, 100)), lists.edition(0)
    project = add_project(client, "Pictured", {"type": "pictures", "name": "image", "named_after": "sku"})
    supplier, random = lists.add_supplier(client, "Pictured", project), np.random.default_rng(1)
    with ZipFile(file := lists.folder / "preise.zip", "w") as archive:
        archive.write(lists.write(table), "preise.csv")
        for sku in table["sku"][:count].to_pylist():
            Image.fromarray(random.integers(256, size=(96, 96, 3), dtype=np.uint8)).save(photo := BytesIO(), "JPEG")
            archive.writestr(f"bilder/{sku}.jpg", photo.getvalue())
    yield client.work(f"A delivery with {count:,} pictures", partial(client.run, "jobs/", file, supplier=supplier))
    later = lists.write(lists.edition(1))
    yield client.work("The next, without them", partial(client.run, "jobs/", later, supplier=supplier))
    yield client.look("Articles with pictures", f"catalogue/catalogue/{project}/")
    file.unlink()
