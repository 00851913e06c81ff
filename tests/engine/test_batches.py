"""How a table is cut into batches, and whether it lies on disk, never shows in a result."""

import io
import json

import numpy as np
import psutil
import pyarrow as pa
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.batches import in_batches_of
from tests.engine.columns import seeded
from tests.engine.helpers import convert, rows
from tests.engine.test_articles import HEADER, Supplier, as_rows
from transformations import Refusal, spooling
from transformations.catalogue.version import FILES
from transformations.readers import encoding
from transformations.table import arrays, spool
from transformations.table.column import Column
from transformations.table.parquet import StoredTable, write_table
from transformations.table.table import Table


def does(name, **options):
    return {"transformations": [{"name": name, **options}]}


def fields(**options):
    return {"type": "normalization", "fields": [{"name": name, **own} for name, own in options.items()]}


CELLS = {
    "sku": ["A1", "A2", " A2", "B7", "C30", "D4", "E5", "F61", "G7", "H8", "J9", ""],
    "name": ["écrou  m8. zinc", "Säge", "CÃ¢ble", '"a;b"', '"two\nlines"', '3" pipe', "=1+1", "<b>x</b> 2 €", ""],
    "price": ["1.299", "2,50", "7", "12.5", "3 €", "4 USD", "1,299", "n/a", ""],
    "day": ["04/03/2027", "13/03/2027", "2027-01-31", "03/14/2027", "soon", ""],
    "ean": ["4006381333931", '="0012345678905"', "4,00638E+12", "12", ""],
}
ODD_LINES = ["", "Total;;9;;", "Screws", ";".join(CELLS), "Z1;x;1;;;beyond", "Z2;x", '"open;x;1;;', "Y;a\\;b;1;;"]
TIDY = st.tuples(*(st.sampled_from(values[:2] + values[-1:] * (name == "day")) for name, values in CELLS.items()))
LINES = st.tuples(*map(st.sampled_from, CELLS.values())).map(";".join)
STEPS = [
    fields(name={"transformations": [{"name": "trim_whitespaces", "multiple": True}, {"name": "capitalize"}]}),
    fields(name=does("strip_html"), sku=does("regex", pattern=r"^([A-D])(\d)$", substitution=r"\2\1", force=True)),
    fields(price=does("multiply", factor=1.07), ean={"type": "gtin", **does("pad", fill="0", length=13)}),
    fields(price={"type": "number", "decimals": 1, "default": "0"}, day={"type": "date"}),
    fields(sku={"requirement_level": "required", "rules": [{"name": "unique"}]}),
    fields(
        name={"requirement_level": "important", **does("map_values", values={"Säge": "saw"})},
        price={"warnings": [{"name": "min_value", "threshold": 3}]},
    ),
    {"type": "mapping", "keep_unmapped": True, "fields": [{"name": "both", "from": "{{sku}}-{{name}}"}]},
    {"type": "extraction", "fields": [{"name": "size", "from": "name", "pattern": r"(?i)m(\d)"}]},
    {"type": "compute", "fields": [{"name": "half", "expression": "price / 3"}]},
    {"type": "filter", "keep": "sku != 'B7'"},
    {"type": "deduplicate", "columns": ["sku", "ean"]},
]
FORMATS = [
    None,
    {"unique_columns": ["sku"]},
    {"ffill_columns": ["sku"], "headings": "fill_down", "garbled_text": "repair", "totals": "skip"},
    {"columns": [{"name": "sku"}, {"name_from": "day", "value_from": "name"}, None]},
]


def outcome(content, params, steps):
    try:
        result = convert(content, params, steps=steps, outputs=[{"name": "out", "file_type": "csv", "params": {}}])
    except Refusal as refusal:
        return str(refusal), [question.as_json() for question in refusal.questions]
    result.write(result.plan.outputs[0], written := io.BytesIO())
    report = result.report.as_json()
    report["stages"] = [stage | {"seconds": 0} for stage in report["stages"]]
    numbers = [column.numbers.tolist() for column in result.table.columns.values()]
    rejected = result.rejected.to_pylist(), result.faults.to_pylist(), as_rows(result.rejected_as_read)
    return rows(result), numbers, written.getvalue(), rejected, json.dumps(report, indent=0)


@seeded(60)
@given(
    st.lists(st.one_of(LINES, LINES, TIDY.map(";".join), st.sampled_from(ODD_LINES)), min_size=8, max_size=24),
    st.sampled_from(["utf-8", "utf-8-sig", "cp1252", "utf-16"]),
    st.sampled_from(["\n", "\r\n"]),
    st.sampled_from(FORMATS),
    st.lists(st.sampled_from(STEPS), max_size=4, unique_by=id),
    st.integers(2, 9),
)
def test_the_batch_size_changes_no_output_rejection_or_notice(lines, codec, line_end, params, steps, size):
    content = line_end.join([";".join(CELLS), *lines]).encode(codec)
    expected = outcome(content, params, steps)
    with in_batches_of(size):
        assert outcome(content, params, steps) == expected


ARTICLES = st.lists(st.tuples(st.integers(1, 14), st.sampled_from(["10", "10,5", "20", "x"])), min_size=5, max_size=12)


@seeded(6)
@given(st.lists(st.tuples(ARTICLES, st.sampled_from(["replace", "upsert"])), min_size=2, max_size=3), st.integers(2, 4))
def test_the_batch_size_changes_no_version_of_a_supplier(deliveries, size):
    def versions():
        supplier = Supplier()
        for articles, mode in deliveries:
            supplier.deliver(HEADER + "".join(f"{number};{price};5\n" for number, price in articles), mode)
            yield supplier.changes, [as_rows(getattr(supplier.version, name)) for name in ("live", *FILES)]

    expected = list(versions())
    with in_batches_of(size):
        assert list(versions()) == expected


@seeded(60)
@given(st.lists(st.lists(st.text("aé", max_size=3), max_size=6), min_size=1, max_size=5), st.data())
def test_rows_are_taken_kept_and_replaced_across_chunks(chunks, data):
    values = [value for chunk in chunks for value in chunk]
    index = data.draw(st.lists(st.integers(-1, len(values) - 1), max_size=9))
    mask = np.array(data.draw(st.lists(st.booleans(), min_size=len(values), max_size=len(values))), bool)
    with in_batches_of(3):
        text = spool.spooled(pa.chunked_array([arrays.texts(["cut", *chunk])[1:] for chunk in chunks]))
        assert arrays.whole(text).to_pylist() == values
        assert arrays.taken(text, np.array(index, np.int64)).to_pylist() == [[*values, ""][row] for row in index]
        assert arrays.patched(text, mask, lambda own: arrays.joined(own, "!")).to_pylist() == [
            value + "!" * int(is_set) for value, is_set in zip(values, mask, strict=True)
        ]


@pytest.mark.skipif(not psutil.LINUX, reason="It reads the process's maps.")
def test_a_spooled_table_takes_no_memory_and_leaves_no_file(tmp_path, monkeypatch):
    def mapped():
        return [each.path for each in psutil.Process().memory_maps() if each.path.startswith(str(tmp_path))]

    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 0)
    before = pa.total_allocated_bytes()
    with spooling(tmp_path):
        result = convert("sku,name\n" + "".join(f"A{row},a bolt of {row} mm\n" for row in range(70_000)))
    assert pa.total_allocated_bytes() - before < 100_000
    assert result.table.columns["name"].text[-1].as_py() == "a bolt of 69999 mm"
    assert mapped()
    assert not list(tmp_path.iterdir())  # so a killed process leaves nothing either
    del result
    assert not mapped()


def test_a_stored_tables_numbers_do_not_pile_up_in_memory_while_it_is_read(tmp_path, monkeypatch):
    class Watched(StoredTable):
        def as_table(self, data):
            held.append(pa.total_allocated_bytes() - before)
            return super().as_table(data)

    ids, held = np.arange(1_500_000) * 2, []
    column = Column(arrays.as_text(ids), ids % 3 == 0, writers=(ids % 5).astype(np.int8))
    write_table(Table({"sku": column}, ids), tmp_path / "stored", with_writers=True)
    monkeypatch.setattr(spool, "IN_MEMORY_BYTES", 0)
    before = pa.total_allocated_bytes()
    with spooling(tmp_path):
        table = Watched(tmp_path / "stored").read()
    assert held[0] < ids.nbytes / 2  # a reading thread may still hold its last batch
    assert np.array_equal(table.ids, ids)
    assert np.array_equal(table.columns["sku"].writers, column.writers)
    assert np.array_equal(table.columns["sku"].known, column.known)


@seeded(60)
@given(st.binary(max_size=40), st.sampled_from(["cp1252", "cp1251"]))
def test_text_is_decoded_in_pieces_as_python_decodes_it_whole(data, codec):
    data = b"abcd" + data.replace(b"\x98", "€".encode())  # Windows-1251 lacks that byte
    try:
        expected = data.decode()
    except UnicodeDecodeError:
        expected = data.decode(codec, encoding.LENIENT)
    with in_batches_of(1):
        assert encoding.decode(data, codec).utf8.decode() == expected
