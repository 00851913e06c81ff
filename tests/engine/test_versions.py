"""Versions of a list: what a delivery changes, and finding records."""

import tempfile
from collections import Counter
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded, table_of
from transformations import Refusal
from transformations.table import parquet, row_groups
from transformations.table.pages import read_page
from transformations.versions.changes import Change, read_changes
from transformations.versions.merge import build_version
from transformations.versions.records import find_records

KEY = ["article_id1", "partition_id"]


def build(folder, old, new, mode="replace"):
    for name, columns in (("old", old), ("new", new)):
        if columns:
            parquet.write_table(table_of(**columns), folder / name)
    return build_version(folder / "new", folder / "old" if old else None, KEY, mode, "articles", folder)


def version_rows(folder):
    return read_page(folder / "version.parquet", 0, 1000).rows


def test_changes_show_old_and_new_values(tmp_path):
    old = {"article_id1": ["1", "2", "3"], "description": ["a", "b", "c"]}
    changes = build(tmp_path, old, {"article_id1": ["4", "2", "1"], "description": ["d", "B", "a"]})
    assert (changes.added, changes.changed, changes.removed, changes.unchanged) == (1, 1, 1, 1)
    assert read_changes(tmp_path / "changes.parquet", None, 0, 10).changes == [
        Change("changed", ["2", "B"], [None, "b"]),
        Change("removed", ["3", "c"], [None, None]),
        Change("added", ["4", "d"], [None, None]),
    ]
    assert read_changes(tmp_path / "changes.parquet", "removed", 1, 10).changes == []


def test_upsert_changes_only_the_rows_and_columns_that_it_carries(tmp_path):
    old = {
        "article_id1": ["1", "2", "2"],
        "description": ["a", "b", "c"],
        "partition_id": ["main", "main", "K7"],
        "gross_price": ["1", "2", "3"],
    }
    changes = build(tmp_path, old, {"article_id1": ["5", "2"], "gross_price": ["5", ""]}, "upsert")
    assert version_rows(tmp_path) == [
        ["1", "a", "main", "1"],
        ["2", "b", "main", ""],
        ["2", "c", "K7", "3"],
        ["5", "", "", "5"],
    ]
    assert (changes.added, changes.changed, changes.removed, changes.partitions) == (1, 1, 0, ["K7", "main"])
    with pytest.raises(Refusal, match="article_id1"):
        build(tmp_path, old, {"gross_price": ["5"]}, "upsert")


ROWS = st.lists(st.tuples(st.sampled_from(["1", "2", "3", ""]), st.sampled_from("abc")), max_size=8)


@seeded(120)
@given(ROWS, ROWS, st.sampled_from(["replace", "upsert"]))
def test_the_changes_lead_from_the_old_version_to_the_new(old, new, mode):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        counts = build(
            folder,
            *({"article_id1": [r[0] for r in rows], "description": [r[1] for r in rows]} for rows in (old, new)),
            mode,
        )
        version, changes = (
            Counter(map(tuple, version_rows(folder))),
            read_changes(folder / "changes.parquet", None, 0, 100).changes,
        )
    delivered = {key for key, _ in new if key}
    untouched = Counter(row for row in old if row[0] not in delivered)
    assert version == (Counter(new) if mode == "replace" else Counter(new) | untouched)
    replayed = Counter(old)
    for change in changes:
        replayed[tuple(now if was is None else was for now, was in zip(change.values, change.old, strict=True))] -= (
            change.kind != "added"
        )
        replayed[tuple(change.values)] += change.kind != "removed"
    assert +replayed == version
    assert counts.unchanged == (Counter(old) & version).total()


def test_finding_records_across_row_groups(tmp_path, monkeypatch):
    monkeypatch.setattr(row_groups, "GROUP_CELLS", 1)
    ids = [str(n) for n in range(3000)]
    texts = [f"Größe {n % 1000} (a+b)" for n in range(3000)]
    build(tmp_path, None, {"article_id1": ids, "description": texts, "partition_id": ["main", "K1", "K2"] * 1000})

    def found(**query):
        page = find_records(tmp_path / "version.parquet", tmp_path / "search.parquet", **query)
        return [row[0] for row in page.rows], page.total

    assert found(search="999 GRÖßE") == (["999", "1999", "2999"], 3)
    assert found(search="999", partition="K1") == (["999", "1999"], 2)
    assert found(search="(a+", offset=1499, limit=2) == (["1499", "1500"], 3000)
    assert found(filters={"description": "Größe 5 (a+b)", "partition_id": "K2"}) == (["5"], 1)
    assert found(search=".*") == found(filters={"variants": "x"}) == ([], 0)
