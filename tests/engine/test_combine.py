"""Joins, appended sheets and pivots."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.helpers import convert, notices, refusal, row_numbers, rows, workbook
from transformations import Limits

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=100)
keys = st.lists(st.sampled_from(["a", "b", " b", "c", ""]), max_size=5)
PIVOT = {"columns": [{"name": "k"}, {"name_from": "n", "value_from": "v"}]}


def two_sheets(**second):
    return {"sheets": [{"name": "A", "columns": [None]}, {"name": "B", "columns": [None], **second}]}


@seeded
@given(keys, keys, st.sampled_from(["left", "right", "inner", "outer"]))
def test_joins_equal_their_definition(left_keys, right_keys, how):
    left, right = ([[key, f"row {n}"] for n, key in enumerate(side)] for side in (left_keys, right_keys))

    def meet(a, b):
        return a[0] and a[0].strip() == b[0].strip()

    expected = []
    for a in left:
        expected += [[*a, b[1]] for b in right if meet(a, b)] or [[*a, ""]] * (how in ("left", "outer"))
    if how in ("right", "outer"):
        expected += [[b[0], "", b[1]] for b in right if not any(meet(a, b) for a in left)]
    content = workbook(A=[["k", "x"], *left], B=[["k", "x"], *right])
    assert rows(convert(content, two_sheets(join={"on": ["k"], "how": how}))) == [["k", "x", "x (B)"], *expected]


@seeded
@given(st.lists(st.tuples(st.sampled_from("12"), st.sampled_from([*"xyz", ""]), st.sampled_from([*"pq", ""]))))
def test_pivots_equal_their_definition(triples):
    names = list(dict.fromkeys(name for _, name, _ in triples if name))

    def cell(*place):
        return "|".join(dict.fromkeys(value for *at, value in triples if tuple(at) == place and value))

    expected = [[key, *(cell(key, name) for name in names)] for key in dict.fromkeys(key for key, _, _ in triples)]
    result = convert("k,n,v\n" + "".join(",".join(triple) + "\n" for triple in triples), PIVOT)
    assert rows(result) == [["k", *names], *expected]
    assert ("pivot_value_without_name" in notices(result)) == any(value and not name for _, name, value in triples)


def test_numbered_pivots():
    params = {"columns": [None, {"name_from": "A{n}", "value_from": "V{n}"}]}
    result = convert("k,A1,V1,A2,V2\n1,colour,red,size,L\n2,size,M,,\n", params)
    assert rows(result) == [["k", "colour", "size"], ["1", "red", "L"], ["2", "", "M"]]
    assert '"V2"' in refusal("k,A1,V1,A2\n1,colour,red,size\n", params)


def test_a_join_tells_what_it_did():
    content = workbook(A=[["id", "x"], [1, "a"], [2, "b"]], B=[["ref", "x"], ["1", "c"], [1, "d"], [3, "e"]])
    result = convert(content, two_sheets(join={"left_on": ["id"], "right_on": ["ref"]}, drop_duplicated_columns=True))
    assert rows(result) == [["id", "x", "ref"], ["1", "a", "1"], ["1", "a", "1"], ["2", "b", ""]]
    assert row_numbers(result) == [2, 2, 3]
    assert {code: notice.places for code, notice in notices(result).items()} == {
        "join_unmatched": ['sheet "A", row 3: "2"'],
        "join_left_out": ['sheet "B", row 4: "3"'],
        "join_multiplied": ['sheet "A", row 2: "1"'],
    }


def test_sheets_are_appended_by_column_name():
    result = convert(workbook(A=[["a", "b"], [1, 2]], B=[["c", "A"], [3, 4]]), two_sheets())
    assert rows(result) == [["a", "b", "c"], ["1", "2", ""], ["4", "", "3"]]


def test_growth_past_the_limit_is_refused():
    side, limits = [["k"], *[[1]] * 9], Limits(cells=50)
    assert "After the join" in refusal(workbook(A=side, B=side), two_sheets(join={"on": ["k"]}), limits=limits)
    assert "After the pivot" in refusal("k,n,v\n" + "".join(f"{n},x{n},1\n" for n in range(9)), PIVOT, limits=limits)


def test_rows_keep_their_sheet_and_supplied_cells_through_joins_and_appends():
    content = workbook(
        A=[["k", "n"], [1, "a"]], B=[["k", "b"], [1, "p"], [2, "q"]], C=[["k"]], D=[["d", "n"], [], ["r", "z"]]
    )
    sheets = [{"name": name, "columns": [None]} for name in "ABCD"]
    sheets[1]["join"] = {"on": ["k"], "how": "outer"}
    step = {"type": "normalization", "fields": [{"name": "n", "type": "number", "requirement_level": "required"}]}
    table = convert(content, {"sheets": sheets}, steps=[step]).rejected.select(["_sheet", "_row", "n", "b", "d"])
    assert [list(row.values()) for row in table.to_pylist()] == [
        ["A", 2, "a", "p", ""],
        ["B", 3, "", "q", ""],
        ["D", 3, "z", "", "r"],
    ]
