"""A stored trace explains each cell exactly as running the file again does."""

import pytest

from tests.engine.columns import table_of
from tests.engine.helpers import workbook
from transformations import InputFile, Plan, Refusal, run
from transformations.review import trace
from transformations.review.explain import explain_row
from transformations.table.reference import Reference

PRICES = b"sku;group;price\n a ;G1;1.299\nb;G2;n/a\nc;G9;2,50\nc;G9;2,50\nd;G1;4\n"
SHEETS = {
    "A": [["sku", "group"], [" a ", "G1"], ["b", "G2"], ["c", "G9"]],
    "More": [["sku", "group"], ["d", "G1"]],
    "B": [["sku", "price"], ["d", 4], ["e", 5], ["a", "n/a"], ["c", 2.5]],
}
JOIN = {"on": ["sku"], "how": "outer"}
JOINED = {"sheets": [{"name": name, "columns": [None]} | ({"join": JOIN} if name == "B" else {}) for name in SHEETS]}
LABEL = {"name": "label", "from": "{{sku}}/{{group}}"}
STEPS = [
    {"type": "mapping", "keep_unmapped": True, "fields": [{"name": "sku"}, {"name": "group"}, LABEL]},
    {"type": "lookup", "list": "Rates", "on": {"group": "group"}, "take": ["rate"], "missing": "empty"},
    {"type": "normalization", "fields": [{"name": "price", "type": "number"}]},
    {"type": "deduplicate", "columns": ["sku"]},
    {"type": "normalization", "transformations": [{"name": "capitalize", "which": "all"}]},
]


@pytest.fixture
def explained(tmp_path, monkeypatch):
    """For each output row, what the trace says and what a run says."""
    monkeypatch.setattr(trace, "TRACED_CELLS", 1)
    lists = {"Rates": Reference.of(table_of(group=["G2", "G1"], rate=["5", "7"]), "3")}
    titles = [f"{noun} {n} mm" for noun in ("hex bolt", "copper cable") for n in range(100)]
    lists["Known"] = Reference.of(table_of(title=titles, category=[title.split()[1] for title in titles]), "1")

    def explain(content, file_type, params, steps, **more):
        (tmp_path / "file").write_bytes(content)
        files, traced = [InputFile(tmp_path / "file")], trace.Trace()
        plan = Plan.parse(
            {"formats": [{"name": "F", "file_type": file_type, "params": params}], "steps": steps, **more}
        )
        result = run(files, plan, references=lists, observe=traced.observe)
        result.save(tmp_path)
        traced.write(result.table, tmp_path / "trace")
        stored = tmp_path / "trace", tmp_path / "output.parquet"
        with pytest.raises(Refusal, match="not in the output"):
            trace.explain_traced(*stored, 99)
        rows = result.table.ids.tolist()
        return [(trace.explain_traced(*stored, n, lists), explain_row(files, plan, n, references=lists)) for n in rows]

    return explain


@pytest.mark.parametrize("steps", [[], STEPS])
@pytest.mark.parametrize("file", [(PRICES, "csv", {}), (workbook(**SHEETS), "excel", JOINED)], ids=["csv", "joined"])
def test_a_trace_says_what_a_run_says(explained, file, steps):
    traced, replayed = zip(*explained(*file, steps), strict=True)
    assert len(traced) > 2
    assert traced == replayed


def test_a_trace_has_peoples_choices(explained):
    field = {"name": "group", "type": "select", "options_from": {"list": "Rates", "column": "group"}, "multiple": True}
    steps = [{"type": "normalization", "fields": [field]}]
    choices = [{"list": "Rates", "column": "group", "values": {"G9": "G1", "none": ""}}]
    content = b"sku;group\na;G1\nb;G7\nc;G9|G2\nd;\ne;none\n"
    traced, replayed = zip(*explained(content, "csv", {}, steps, choices=choices), strict=True)
    assert traced == replayed
    assert traced[1]["group"]["lookups"][-1]["chosen"] == [["G9", "G1"]]


@pytest.mark.parametrize("given", ["", "nails"])
def test_a_trace_has_placed_categories(explained, tmp_path, given):
    examples = {"list": "Known", "column": "category"}
    step = {"type": "classification", "name": "category", "from": ["title"], "precision": 0.8, "examples": examples}
    content = f"title;category\nnail;nails\nxyz;{given}\nhex bolt 7 mm;{given}\ncopper cable 9 mm;{given}\n"
    traced, replayed = zip(*explained(content.encode(), "csv", {}, [step]), strict=True)
    assert traced == replayed
    assert [each["category"] for each in traced[-1]["category"]["lookups"]] == ([] if given else ["cable"])
    without_lists = trace.explain_traced(tmp_path / "trace", tmp_path / "output.parquet", 3)
    assert without_lists == (traced[-1] if given else traced[-1] | {"category": None})


def test_a_pivoted_value_is_left_to_a_run(explained):
    pivot = {"columns": [{"name": "sku"}, {"name_from": "group", "value_from": "price"}]}
    traced, replayed = explained(PRICES, "csv", pivot, [])[0]
    assert traced == {"sku": replayed["sku"], "G1": None, "G2": None, "G9": None}
