"""JSON Lines and Parquet with the types of a project's fields."""

import io
import json
from datetime import date
from decimal import Decimal

import pyarrow as pa
import pyarrow.parquet as pq
import pytest

from tests.engine.helpers import convert
from transformations import InputFile, Plan
from transformations.catalogue.delivering import deliver
from transformations.catalogue.settling import Stamp
from transformations.catalogue.version import ArticleVersion
from transformations.pipeline import context_for
from transformations.plan import Output
from transformations.table.parquet import StoredTable
from transformations.writers.output import write_output

FILE = "sku;ean;price;stock;since;active;note\n007;04006381333931;1.234,50;12;31.12.2026;ja;1.5\n008;;;;;;\n"
TYPES = {"ean": "gtin", "price": "number", "stock": "integer", "since": "date", "active": "boolean"}
STEP = {"type": "normalization", "fields": [{"name": name, "type": kind} for name, kind in TYPES.items()]}
FIRST = {"sku": "007", "ean": "04006381333931", "price": Decimal("1234.5"), "stock": 12, "active": True, "note": "1.5"}
SECOND = {"sku": "008", "ean": "", "price": None, "stock": None, "since": None, "active": None, "note": ""}


def written(table, file_type, **params):
    write_output(table, Output(name="out", file_type=file_type, params=params), target := io.BytesIO())
    if file_type == "parquet":
        return pq.read_table(io.BytesIO(target.getvalue()))
    return [json.loads(line, parse_float=Decimal) for line in target.getvalue().splitlines()]


def test_fields_keep_their_types_and_codes_stay_text():
    table = convert(FILE, steps=[STEP]).table
    assert written(table, "jsonl", typed=True) == [FIRST | {"since": "2026-12-31"}, SECOND]
    found = written(table, "parquet", typed=True)
    assert found.to_pylist() == [FIRST | {"since": date(2026, 12, 31)}, SECOND]
    assert found.schema.types[2:6] == [pa.decimal128(38, 1), pa.int64(), pa.date32(), pa.bool_()]


def test_values_are_strings_unless_types_are_asked_for():
    table = convert(FILE, steps=[STEP]).table
    assert {type(value) for row in written(table, "jsonl") for value in row.values()} == {str}
    assert set(written(table, "parquet").schema.types) == {pa.string()}


@pytest.mark.parametrize(
    ("kind", "value", "expected"),
    [
        ("integer", "-9223372036854775808", pa.int64()),
        ("integer", "9223372036854775808", pa.decimal128(38, 0)),
        ("number", "-0.12345678901234567890123", pa.decimal128(38, 23)),
        ("number", "1" * 30 + ".123456789", pa.decimal256(76, 9)),
    ],
)
def test_no_digit_is_lost(kind, value, expected):
    step = {"type": "normalization", "fields": [{"name": "n", "type": kind}]}
    table = convert(f"sku,n\na,{value}\n", steps=[step]).table
    found = written(table, "parquet", typed=True)["n"]
    assert (found.type, found[0].as_py()) == (expected, Decimal(value))
    assert written(table, "jsonl", typed=True)[0]["n"] == Decimal(value)


def test_what_a_later_step_rewrites_is_text():
    fields = [{"name": name, "from": f"{{{name}}}!"} for name in ("stock", "since")]
    table = convert(FILE, steps=[STEP, {"type": "mapping", "fields": [*fields, {"name": "n", "from": "stock"}]}]).table
    assert written(table, "jsonl", typed=True)[0] == {"stock": "12!", "since": "2026-12-31!", "n": 12}


def test_types_survive_a_jobs_stored_output(tmp_path):
    result = convert(FILE, steps=[STEP])
    result.save(tmp_path)
    stored = StoredTable(tmp_path / "output.parquet")
    for table in (stored.read(), next(stored.batches()), stored.read().slice(0, 2)):
        assert written(table, "parquet", typed=True) == written(result.table, "parquet", typed=True)


def test_types_survive_a_suppliers_versions(tmp_path):
    plan, version = Plan.parse({"steps": [STEP], "articles": {"key": ["sku"], "mode": "upsert"}}), ArticleVersion()
    for content in (FILE, "sku;stock\n008;3\n"):
        (path := tmp_path / "in.csv").write_text(content)
        files = [InputFile(path)]
        made = deliver(files, plan, version, Stamp("1", "2027-01-01"), context_for(plan, None, None, None))
        made.version.save(version, ["sku"], tmp_path)
        version = ArticleVersion.load(lambda name: (tmp_path / f"{name}.parquet").open("rb"))
    assert written(version.live, "jsonl", typed=True) == [FIRST | {"since": "2026-12-31"}, SECOND | {"stock": 3}]
