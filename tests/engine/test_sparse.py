"""Sparse columns give what ordinary ones do, and only their filled cells take memory or count against the limit."""

import io
import json
import random
from unittest.mock import patch

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded
from tests.engine.helpers import convert, refusal, rejected, rows
from tests.engine.trade_files import bmecat, features, product, tags
from transformations import Limits
from transformations.table import arrays, packed, pages, sparse
from transformations.table.column import Column
from transformations.table.parquet import StoredTable, write_table
from transformations.table.sparse import Sparse
from transformations.table.table import Table

CELLS = st.sampled_from(["", "", "", "", " ", "a", " é,", '"'])
PIVOT = {"columns": [{"name": "k"}, {"name_from": "N", "value_from": "V"}]}


@st.composite
def tables(draw):
    length = draw(st.integers(0, 8))
    return draw(st.lists(st.lists(CELLS, min_size=length, max_size=length), min_size=2, max_size=4))


def plain(result):
    return result.tolist() if isinstance(result, np.ndarray) else result.to_pylist()


@seeded(60)
@given(tables(), st.randoms(use_true_random=False))
def test_each_operation_gives_what_it_does_on_an_array(cells, chance):
    length = len(cells[0])
    mask = np.array([chance.random() < 0.6 for _ in range(length)], bool)
    index = np.array([chance.randrange(-1, length) for _ in range(6)])
    for operation in (
        lambda a, b: a.slice(2, 3),
        lambda a, b: a[1:-1],
        lambda a, b: pc.ascii_upper(a[1:]),
        lambda a, b: arrays.kept(a, mask),
        lambda a, b: arrays.taken(a, index),
        lambda a, b: arrays.concat([a, arrays.repeated("", 3), b, arrays.whole(a)]),
        lambda a, b: arrays.blank(a),
        lambda a, b: arrays.filled(a),
        lambda a, b: arrays.trimmed(a),
        lambda a, b: arrays.joined(a, b),
        lambda a, b: arrays.joined(a, "-"),
        lambda a, b: arrays.where(pc.equal, a, b),
        lambda a, b: arrays.chosen(mask, a, b),
    ):
        dense = list(map(arrays.texts, cells[:2]))
        assert plain(operation(*map(Sparse.of, dense))) == plain(operation(*dense))


@seeded(60)
@given(tables())
def test_merged_runs_give_the_same_lines(cells):
    (lines,) = packed.merged_runs([Sparse.of(arrays.texts(own)) for own in cells], "; ")
    assert lines.to_pylist() == list(map("; ".join, zip(*cells, strict=True)))


@seeded(60)
@given(tables(), st.randoms(use_true_random=False))
def test_a_stored_table_comes_back_with_its_marks(cells, chance):
    def marks(choices, kind):
        return np.array(chance.choices(choices, k=len(cells[0])), kind)

    def shown(column):
        return plain(column.text), plain(column.known), plain(column.writers)

    columns = {
        f"c{n}": Column(Sparse.of(arrays.texts(own)), marks([False, True], bool), writers=marks([5, 5, 6], np.int8))
        for n, own in enumerate(cells)
    }
    columns["again"] = columns["c0"]
    with patch.object(packed, "FEW", 1):
        write_table(Table(columns, np.arange(len(cells[0]))), file := io.BytesIO(), with_writers=True)
    stored = StoredTable(file)
    assert stored.file.schema_arrow.names == ["id", *packed.LISTS]
    assert {name: shown(column) for name, column in stored.read().columns.items()} == {
        name: shown(column) for name, column in columns.items()
    }
    assert shown(stored.column("c1")) == shown(columns["c1"])
    assert plain(stored.only(["C1"]).columns["C1"].text) == cells[1]
    assert plain(stored.where("c1", lambda text: pc.equal(text, ""))) == [not cell for cell in cells[1]]


def everything(content, folder):
    steps = [
        {
            "type": "normalization",
            "transformations": [{"name": "trim_whitespaces"}],
            "fields": [{"name": "f1", "type": "number"}, {"name": "f2", "default": "none"}],
        }
    ]
    outputs = [{"name": "out", "file_type": kind, "params": {}} for kind in ("csv", "jsonl", "parquet")]
    result = convert(content, PIVOT, steps=steps, outputs=outputs)
    folder.mkdir()
    result.save(folder)
    result.write_rejected(rejects := io.BytesIO())
    return (
        (rows(result), rejected(result), rejects.getvalue(), json.dumps(result.report.as_json()["notices"])),
        [(folder / "outputs" / name).read_bytes() for name in ("out.csv", "out.jsonl")],
        pq.read_table(folder / "outputs" / "out.parquet"),
        [pages.read_page(folder / name, 1, 20) for name in ("output.parquet", "rejected.parquet", "as_read.parquet")],
    )


@pytest.mark.parametrize("seed", range(3))
def test_a_job_gives_the_same_files(seed, tmp_path):
    chance, values = random.Random(seed), ["1", " 2.5", "x", '"a,b"', "=1+1", " ", "é" * 300]
    pairs = [f"A{chance.randrange(60)},f{chance.randrange(50)},{chance.choice(values)}" for _ in range(300)]
    content = "\n".join(["k,N,V", *pairs, *(f"A{n},f1,x" for n in range(8)), "A9,f2,1"])
    with patch.object(pages, "SHOWN_BYTES", 2000):
        with patch.object(sparse, "MOST_FILLED", -1):
            expected = everything(content, tmp_path / "dense")
        assert everything(content, tmp_path / "sparse") == expected
    assert packed.TEXTS in pq.read_schema(tmp_path / "sparse" / "rejected.parquet").names


WILDCARD = {"sources": [{"root_paths": [["p"]]}]}
WIDE = {
    "pivot": ("k,N,V\n" + "".join(f"{n},f{n % 400},1\n" for n in range(2000)), PIVOT),
    "wildcard": ("<r>" + "".join(f"<p><f{n % 400}>1</f{n % 400}></p>" for n in range(2000)) + "</r>", WILDCARD),
    "BMEcat": (bmecat(*(product(n, features(tags(FNAME=f"f{n % 400}", FVALUE=1))) for n in range(2000))), None),
}


@pytest.mark.parametrize("kind", WIDE)
def test_empty_cells_neither_count_nor_take_memory(kind):
    before, trim = (
        pa.total_allocated_bytes(),
        {"type": "normalization", "transformations": [{"name": "trim_whitespaces"}]},
    )
    result = convert(*WIDE[kind], steps=[trim], limits=Limits(cells=150_000))
    assert len(result.table) * len(result.table.columns) >= 800_000
    assert result.table.held_cells < 150_000
    assert pa.total_allocated_bytes() - before < 2_000_000


def test_filled_cells_count_and_empty_ones_have_a_limit_too():
    narrow = "<r>" + "".join(f"<p><f{n % 5}>1</f{n % 5}></p>" for n in range(100)) + "</r>"
    assert "limit of 99 filled cells" in refusal(narrow, WILDCARD, limits=Limits(cells=99))
    assert "the limit is 70,000 cells" in refusal(*WIDE["pivot"], limits=Limits(cells=7000))
