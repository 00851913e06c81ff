"""Reviewing rejected rows, correcting them, and explaining cells."""

import pytest

from tests.engine.helpers import convert, records, rejected, workbook
from transformations import InputFile, Plan
from transformations.review.explain import explain_row
from transformations.review.rejected_rows import Review
from transformations.review.trial import read_row, try_row

STEPS = [
    {
        "type": "mapping",
        "fields": [
            {"name": "sku"},
            {"name": "price", "from": "Preis", "transformations": [{"name": "multiply", "factor": 2}]},
        ],
    },
    {
        "type": "normalization",
        "fields": [{"name": "price", "type": "number", "rules": [{"name": "max_value", "threshold": 5000}]}],
    },
]
CONTENT = "sku;Preis\nA;1.250\nB;n/a\nC;9000.0\nD;n/a\nE;1;2\n"


@pytest.fixture
def first(tmp_path):
    result = convert(CONTENT, steps=STEPS)
    result.save(tmp_path)
    return result


def corrections(first, *edits, dropped=()):
    listed = [{"rows": rows, "step": -1, "column": "Preis", "value": value} for rows, value in edits]
    return {"edits": listed, "dropped": list(dropped), "conventions": first.report.conventions}


def test_faults_are_grouped_by_cause_and_show_the_suppliers_value(first, tmp_path):
    review = Review(tmp_path / "rejected.parquet", tmp_path / "faults.parquet")
    assert [cause["count"] for cause in first.report.causes] == [2, 1, 1]
    page = review.page(first.report.causes[0]["cause"], 1, 10)
    assert (page.total, [row.row for row in page.rows], page.rows[0].faults[0].same_value) == (2, [5], 2)
    dear, broken = (review.page(None, offset, 1).rows[0].faults[0] for offset in (1, 3))
    assert (dear.value, dear.step, dear.column, dear.cells, broken.column) == ("9000.0", -1, "Preis", ["Preis"], None)
    assert review.rows_with_value(-1, "Preis", "n/a").as_list() == [1, 3]
    assert review.rows_with_cause(first.report.causes[0]["cause"]).as_list() == [1, 3]


def test_a_correction_is_transformed_once_and_changes_nothing_else(first):
    # On its own, "2,5" would turn the first row's 1.250 into 1250.
    result = convert(CONTENT, steps=STEPS, corrections=corrections(first, ([1, 2], "7"), ([2], "2,5"), dropped=[-1]))
    assert records(result) == [records(first)[0], {"sku": "B", "price": "14"}, {"sku": "C", "price": "5"}]
    assert records(first)[0]["price"] == "2.5"
    assert (list(rejected(result)), result.report.rows.filtered) == ([5], 1)


def test_a_preview_gives_the_result_or_what_is_still_wrong(first, tmp_path):
    def preview(value):
        plan = Plan.parse({"steps": STEPS, "corrections": corrections(first, ([1], value))})
        trial = try_row(read_row(tmp_path / "as_read.parquet", 1), plan)
        return {"values": trial.values, "reasons": trial.reasons}

    assert preview("2,5") == {"values": {"sku": "B", "price": "5"}, "reasons": []}
    assert preview("4000") == {
        "values": {"sku": "B", "price": "8000"},
        "reasons": ['Column "price": "8000" is not a number of at most 5000.'],
    }


def test_a_cell_is_explained_by_its_sheets_rows_and_steps(tmp_path):
    (tmp_path / "f").write_bytes(workbook(A=[["k", "brand"], [1, "x"], [2, "volta"]], B=[["k", "label"], [2, "plug"]]))
    sheets = [{"name": "A", "columns": [None]}, {"name": "B", "columns": [None], "join": {"on": ["k"]}}]
    steps = [
        {"type": "mapping", "fields": [{"name": "title", "from": "{brand} {label}"}]},
        {"type": "normalization", "transformations": [{"name": "capitalize"}]},
    ]
    plan = Plan.parse({"formats": [{"name": "f", "file_type": "excel", "params": {"sheets": sheets}}], "steps": steps})
    title = explain_row([InputFile(tmp_path / "f")], plan, 1)["title"]
    assert [tuple(source.values()) for source in title["sources"]] == [
        ("A", 3, "brand", "volta"),
        ("B", 2, "label", "plug"),
    ]
    assert [stage["values"] for stage in title["stages"]] == [
        {"brand": "volta", "label": "plug"},
        {"title": "volta plug"},
        {"title": "Volta plug"},
    ]
