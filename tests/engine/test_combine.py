"""Joins, appended sheets and pivots."""

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.helpers import convert, notices, refusal, row_numbers, rows, workbook
from transformations import InputFile, Limits
from transformations.review.explain import explain_row
from transformations.table.rejects import stored_reason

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
    pairs = "k,n,v\n" + "".join(f"{n},x{n},1\n" for n in range(40))
    assert "After the pivot" in refusal(pairs, PIVOT, limits=Limits(cells=150))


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


def test_rows_that_a_join_drops_are_counted():
    content = workbook(A=[["k", "x"], [1, "a"], [2, "b"]], B=[["k", "y"], [2, "c"], [3, "d"]])
    counts = convert(content, two_sheets(join={"on": ["k"], "how": "inner"})).report.rows
    assert (counts.read, counts.output, counts.filtered) == (3, 1, 2)


def test_a_join_in_which_no_row_finds_a_partner_is_refused():
    content = workbook(**{name: [["k", name], *([f"{name}{n}", n] for n in range(5))] for name in "AB"})
    assert 'No row of "B" finds a partner' in refusal(content, two_sheets(join={"on": ["k"]}))
    assert convert(content, two_sheets(join={"on": ["k"], "must_match": False})).report.rows.output == 5


def test_keys_that_differ_in_zeros_or_case_are_asked_about():
    content = workbook(A=[["k", "x"], ["007", 1], ["ab", 2], ["c", 3]], B=[["k", "y"], [7, 4], ["AB", 5], ["c", 6]])
    params = two_sheets(join={"on": ["k"]})
    asked = convert(content, params)
    assert (rows(asked)[1:], asked.report.questions[0].answers[0].shows) == ([["c", "3", "6"]], ["007 = 7"])
    for value, expected in ((True, ["4", "5", "6"]), (False, ["", "", "6"])):
        result = convert(content, params, answers=[{"option": "loose_keys", "value": value}])
        assert ([row[2] for row in rows(result)[1:]], result.report.questions) == (expected, [])


def test_a_named_column_keeps_its_name_against_the_wildcards():
    content = workbook(A=[["k", "price"], [1, 777]], B=[["k", "Price"], [1, 12]])
    second = {"columns": [{"name": "k"}, {"name": "Price"}], "join": {"on": ["k"]}}
    assert rows(convert(content, two_sheets(**second))) == [["k", "price (A)", "Price"], ["1", "777", "12"]]
    assert rows(convert(content, two_sheets(**second, drop_duplicated_columns=True)))[1] == ["1", "12"]
    renamed = {"columns": [None, {"name": "Price", "value_from": "net"}]}
    assert rows(convert("price,net\n777,12\n", renamed)) == [["Price (2)", "Price"], ["777", "12"]]


def test_a_pivoted_value_is_explained_by_its_own_cell(tmp_path):
    features = [["k", "n", "v"], [1, "Size", 3], [2, "Size", 4], [2, "Load", "heavy"], [2, "Load", "light"]]
    (tmp_path / "file").write_bytes(content := workbook(A=[["k", "x"], [1, "a"], [2, "b"]], B=features))
    plan = convert(content, two_sheets(**PIVOT, join={"on": ["k"]})).plan
    assert explain_row([InputFile(tmp_path / "file")], plan, 1)["Load"]["sources"] == [
        {"sheet": "B", "row": 4, "column": "v", "value": "heavy"},
        {"sheet": "B", "row": 5, "column": "v", "value": "light"},
    ]


def test_a_fault_in_a_pivoted_value_names_its_own_cell():
    features = [["k", "n", "v"], [1, "Size", 3], [2, "Size", 4], [2, "Load", "heavy"]]
    content = workbook(A=[["k", "x"], [1, "a"], [2, "b"]], B=features)
    steps = [{"type": "normalization", "fields": [{"name": "Load", "type": "number"}]}]
    result = convert(content, two_sheets(**PIVOT, join={"on": ["k"]}), steps=steps)
    expected = ['Column "Load": "heavy" is not a number. The value is in sheet "B", row 4, column "v".']
    assert result.rejected["_reason"].to_pylist() == expected
    assert [stored_reason(row) for row in result.faults.to_pylist()] == expected


def test_the_row_that_a_reason_names_is_translated_too():
    steps = [{"type": "deduplicate", "columns": ["k"]}]
    (fault,) = convert("k,v\n1,a\n1,b\n", steps=steps).faults.to_pylist()
    assert stored_reason(fault) == fault["reason"] == 'Column "k": "1" repeats row 2, with other values.'
    assert "repeats Zeile 2," in stored_reason(fault, lambda words: words.replace("row {", "Zeile {"))
