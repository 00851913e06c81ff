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


def test_the_report_says_why_and_which_others_fit():
    report = convert("a,b\n1,2\n", formats=[named("First", "b"), named("No", "c"), named("Second", "a")]).report
    assert (report.chosen_because, report.also_fit) == ('The file has the columns "b".', ["Second"])


def test_the_nearest_formats_come_first():
    formats = [*(named(f"Far {n}", "x", f"y{n}") for n in range(20)), named("Near", "a", "b", "price")]
    message = refusal("a,b\n1,2\n", formats=formats, must_fit=True)
    assert (message.index("Near") < message.index("Far 0"), "Far 2" in message) == (True, False)
    assert convert("a,b\n1,2\n", formats=formats).report.misfits[0]["format"] == "Near"


def test_a_refusal_leads_with_the_near_miss():
    steps = [{"type": "mapping", "fields": [{"name": "title"}]}]
    message = refusal("a,b\n1,2\n", formats=[named("Near", "a", "b", "c")], steps=steps)
    assert message.startswith('Format "Near" nearly fits, but the file lacks column "c"')
    assert "Far" not in refusal("a,b\n1,2\n", formats=[named("Far", "a", "x", "y")], steps=steps)


def test_a_workbook_that_nearly_fits_is_not_read_in_part():
    params = {"sheets": [{"name": name, "columns": [{"name": "sku"}, {"name": name.lower()}]} for name in "AB"]}
    message = refusal(workbook(A=[["sku", "a"], [1, 2]], Renamed=[["sku", "b"], [3, 4]]), params)
    assert 'lacks sheet "B"' in message
    assert 'leave out "Renamed"' in message


def test_an_optional_column_is_absent_only_where_the_file_lacks_it():
    params = {"columns": [{"name": name, "required": False} for name in "abc"]}
    assert [column.is_absent for column in convert("a,b\n1,\n", params).table.columns.values()] == [False, False, True]
