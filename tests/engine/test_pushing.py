"""Files of changes, applied in order, rebuild what is live, whichever of the unconfirmed ones have arrived."""

import csv
import io
import random
from contextlib import nullcontext
from itertools import count

import numpy as np
import pytest

from transformations import Plan
from transformations.catalogue.assortment import Assortment
from transformations.catalogue.pushing import File, Keyed, write_catalogue_changes, write_list_changes
from transformations.table import arrays
from transformations.table.column import Column
from transformations.table.parquet import write_table
from transformations.table.table import Table

FOLDERS = count()


def output(**params):
    return Plan.parse({"outputs": [{"name": "erp", "file_type": "csv", "params": params}]}).outputs[0]


def version(name, rows, columns, key=("sku",)):
    cells = {column: Column(arrays.texts([row.get(column, "") for row in rows])) for column in columns}
    write_table(Table(cells, np.arange(len(rows))), file := io.BytesIO())
    opening = lambda table: nullcontext(io.BytesIO(file.getvalue()))  # noqa: E731
    return Keyed(Assortment(0, name, f"pushing/{next(FOLDERS)}", len(rows), opening), tuple(key))


def rows_in(file):
    return list(csv.DictReader(io.StringIO(file.getvalue().decode())))


def filled(row):
    return {name: value for name, value in row.items() if value and name not in ("mode", "supplier")}


def catalogue_changes(live, earlier, key=("sku",), everything=False, **params):
    written = write_catalogue_changes(live, earlier, key, everything, File(output(**params), file := io.BytesIO()))
    rows = rows_in(file)
    assert written == len(rows)
    return rows


@pytest.mark.parametrize("seed", range(12))
def test_the_files_rebuild_a_catalogue(seed):
    chance = random.Random(seed)
    live, truth, earlier, received = {}, {}, [{}], {}
    for _ in range(14):
        for name in chance.sample("ABC", chance.randint(0, 2)):
            columns = ["sku", "price", *(["colour"] if chance.random() < 0.3 else [])]
            rows = [{c: chance.choice(["1", "2", ""]) for c in columns} | {"sku": s} for s in chance.sample("vwxyz", 3)]
            live[name], truth[name] = version(name, rows, columns), rows
            if chance.random() < 0.2:
                del live[name], truth[name]
        rows, fate = catalogue_changes(live, earlier, everything=chance.random() < 0.1), chance.random()
        earlier = [dict(live)] if fate < 0.6 else [*earlier, dict(live)]
        if fate < 0.8:  # it arrived, though from 0.6 on nobody heard so
            for row in rows:
                article = received.setdefault((row["supplier"], row["sku"]), {})
                article.update(row)  # a column that the file lacks stays as it was
                if row["mode"] == "delete":
                    del received[row["supplier"], row["sku"]]
            expected = {(name, row["sku"]): filled(row) for name, own in truth.items() for row in own}
            assert {key: filled(row) for key, row in received.items()} == expected


@pytest.mark.parametrize("seed", range(12))
def test_the_files_rebuild_a_list_whose_records_have_several_rows(seed):
    chance, columns = random.Random(seed), ["sku", "unit"]
    key, earlier, received = ["sku"] if seed % 3 else [], [None], []

    def record(row):
        return [row[name] for name in key or columns]

    for _ in range(12):
        truth = [
            {"sku": chance.choice(["x", "y", "z", ""]), "unit": chance.choice("12")}
            for _ in range(chance.randint(0, 5))
        ]
        live, fate = version("", truth, columns, key), chance.random()
        write_list_changes(live, earlier, False, File(output(), file := io.BytesIO()))
        rows, earlier = rows_in(file), [live] if fate < 0.6 else [*earlier, live]
        if fate < 0.8:
            named = [record(row) for row in rows]
            received = [row for row in received if record(row) not in named]
            received += [row for row in rows if row["mode"] != "delete"]
            assert sorted((row["sku"], row["unit"]) for row in received) == sorted(tuple(r.values()) for r in truth)


def test_only_what_the_file_shows_counts_as_a_change():
    old, new = (
        {
            "A": version(
                "A", [{"sku": "x", "price": "1", "note": note}, {"sku": "y", "price": price}], ["sku", "price", "note"]
            )
        }
        for note, price in (("a", "1"), ("b", "2"))
    )
    assert [row["sku"] for row in catalogue_changes(new, [old])] == ["x", "y"]
    assert catalogue_changes(new, [old], columns=[{"name": "sku"}, {"name": "Preis", "from": "price"}]) == [
        {"sku": "y", "Preis": "2", "supplier": "A", "mode": "update"}
    ]
    assert catalogue_changes(new, [new]) == []


def test_with_another_key_the_old_articles_go_before_the_new_ones_come():
    old = {"A": version("A", [{"sku": "x"}, {"sku": "y"}], ["sku"])}
    new = {"A": version("A", [{"gtin": "1", "sku": "x"}], ["gtin", "sku"], ["gtin"])}
    rows = catalogue_changes(new, [old], ["gtin"])
    assert [(row["mode"], row["sku"], row["gtin"]) for row in rows] == [
        ("delete", "x", ""),
        ("delete", "y", ""),
        ("new", "x", "1"),
    ]


def test_a_lists_own_column_named_mode_is_kept():
    old, new = (version("", [{"sku": "x", "mode": mode}, {"sku": "y"}], ["sku", "mode"]) for mode in ("air", "sea"))
    write_list_changes(new, [old], False, File(output(), file := io.BytesIO()))
    assert rows_in(file) == [{"sku": "x", "mode": "sea", "mode (2)": "update"}]
