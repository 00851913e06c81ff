"""Which format fits a file, and which columns it takes."""

from tests.engine.helpers import convert, notices, refusal, rejected, rows, workbook


def named(name, *columns):
    return {"name": name, "file_type": "csv", "params": {"columns": [{"name": column} for column in columns]}}


def test_the_first_fit_is_applied():
    result = convert("a,b\n1,2\n", formats=[named("No", "c"), named("First", "b"), named("Second", "a")])
    assert (result.report.format, rows(result)) == ("First", [["b"], ["2"]])
    assert [misfit["format"] for misfit in result.report.misfits] == ["No"]


def test_no_fit_gives_the_reasons():
    params = {"sheets": [{"name": "Prices", "columns": [{"name": "EAN"}]}]}
    content, reason = workbook(Prices=[["EAN13"], [1]]), 'sheet "Prices" lacks column "EAN"; it has "EAN13"'
    result = convert(content, params)
    assert (result.report.format, rows(result)) == (None, [["EAN13"], ["1"]])
    assert reason in notices(result)["no_format_fits"].message
    assert reason in refusal(content, params, must_fit=True)
    assert "the file is CSV text" in refusal("a\n1\n", params, must_fit=True)


def test_names_match_loosely_and_an_exact_one_wins():
    result = convert("Note\nSKU,sku, CAFE\u0301 \n1,2,3\n", {"columns": [{"name": "sku"}, {"name": "Café"}]})
    assert rows(result) == [["sku", "Café"], ["2", "3"]]


def test_renames_aliases_optional_columns_and_the_wildcard():
    columns = [
        {"name": "D", "value_from": "d"},
        None,
        {"name": "x", "aliases": ["a"]},
        {"name": "y", "required": False},
    ]
    result = convert("a,b,c,d\n1,2,3,4\n", {"columns": columns})
    assert rows(result) == [["D", "b", "c", "x", "y"], ["4", "2", "3", "1", ""]]


def test_optional_and_unloaded_sheets():
    sheets = [
        {"name": "marker", "columns": [{"name": "v"}], "load": False},
        {"name": "Absent", "columns": [None], "required": False},
        {"name": " s ", "columns": [None]},
    ]
    assert rows(convert(workbook(Marker=[["v"], [2]], S=[["a"], [1]]), {"sheets": sheets})) == [["a"], ["1"]]
    assert 'lacks sheet "marker"' in refusal(workbook(S=[["a"]]), {"sheets": sheets}, must_fit=True)


def test_fill_down():
    result = convert("a,b\n,0\nx,1\n ,2\ny,3\n", {"ffill_columns": ["A"]})
    assert [row[0] for row in rows(result)[1:]] == ["", "x", "x", "y"]


def test_unique_columns():
    result = convert("k,v\n1,a\n1,a\n 1,b\n,c\n,c\n", {"unique_columns": ["k"]})
    assert rows(result)[1:] == [["1", "a"], ["", "c"], ["", "c"]]
    assert (result.report.rows.filtered, list(rejected(result))) == (1, [4])
    assert "row 2" in rejected(result)[4]
