"""CSV files as people save them."""

import pytest

from tests.engine.helpers import convert, notices, refusal, rejected, row_numbers, rows
from transformations import Limits

TABLE = [["sku", "name"], ["007", "Écrou €"]]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32", "cp1252"])
def test_encodings(encoding):
    result = convert("sku;name\r\n007;Écrou €\r\n".encode(encoding))
    assert rows(result) == TABLE
    assert ("encoding_assumed" in notices(result)) == (encoding == "cp1252")


@pytest.mark.parametrize(("saved", "configured"), [("cp1252", "latin-1"), ("utf-8", "cp1250"), ("cp858", "cp858")])
def test_configured_encoding_comes_after_utf8(saved, configured):
    result = convert("sku;name\n007;Écrou €\n".encode(saved), {"encoding": configured})
    assert rows(result) == TABLE
    assert not notices(result)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("a,b\nNA,NULL\n 1 ,603E709\n", [["a", "b"], ["NA", "NULL"], [" 1 ", "603E709"]]),
        ("a;b\n1,5;2,5\n", [["a", "b"], ["1,5", "2,5"]]),
        ("name, full;price, net\nx;1\n", [["name, full", "price, net"], ["x", "1"]]),
        ("sep=:\na:b\n1:2", [["a", "b"], ["1", "2"]]),
        ('a, b\n1, "x, y"\n', [["a", "b"], ["1", "x, y"]]),
        ("a|b\r1|2\r\n \n | \n3|4", [["a", "b"], ["1", "2"], ["3", "4"]]),
        ("a;b\n1;2;\n3;4;\n", [["a", "b"], ["1", "2"], ["3", "4"]]),
        ('a,b\n1,12" pipe\n2,3" pipe\n', [["a", "b"], ["1", '12" pipe'], ["2", '3" pipe']]),
        ("a,b\n1,2\n\x1a", [["a", "b"], ["1", "2"]]),
        (" a ,a,,\n1,2,3,\n", [["a", "a (2)", "Column C"], ["1", "2", "3"]]),
        (",a\n0,x\n1,y\n", [["Column A", "a"], ["0", "x"], ["1", "y"]]),
        ("a;;\n1;2;3\n", [["a", "Column B", "Column C"], ["1", "2", "3"]]),
        ('a,b\n1,"x;\ny;\nz;"\n', [["a", "b"], ["1", "x;\ny;\nz;"]]),
        ('a,b,c\n",","\n",","\n', [["a", "b", "c"], [",", "\n", ","]]),
        ("Preis\n1,5\n2,5\n", [["Preis"], ["1,5"], ["2,5"]]),
        ("name\nBolt, large\nNut, small\n", [["name"], ["Bolt, large"], ["Nut, small"]]),
    ],
)
def test_read_without_a_word(text, expected):
    result = convert(text)
    assert (rows(result), rejected(result), notices(result)) == (expected, {}, {})


@pytest.mark.parametrize(
    "top",
    [
        "Preisliste\n",
        "Preisliste;;\n;;\n",
        "Preise, netto, ab Werk\n",
        '"Preisliste\n2027";;\n',
        "Stand:;01.01.2027;\n",
        "Preisliste;2027\n",
        "Lieferant:;Volta\nWährung:;EUR\nKontakt:;Vertrieb\n\n",
        "# export\n# shop; v2\n",
    ],
)
def test_titles_are_passed_over(top):
    result = convert(top + "sku;name;price\n1;a;2\n2;b;3\n")
    assert rows(result) == [["sku", "name", "price"], ["1", "a", "2"], ["2", "b", "3"]]
    assert row_numbers(result)[0] == top.count("\n") + 2
    assert list(notices(result)) == ["title_rows"]


def test_title_above_a_spaced_table():
    assert rows(convert("Prices\nname, price\nBolt, 1\nNut, 2\n")) == [["name", "price"], ["Bolt", "1"], ["Nut", "2"]]


@pytest.mark.parametrize("position", [0, 1, 5])
def test_an_overlong_row_does_not_become_the_header(position):
    lines = [f"{n},x" for n in range(5)]
    lines.insert(position, "9,a,b,c,d,e")
    result = convert("\n".join(["sku,name", *lines, ""]))
    assert rows(result) == [["sku", "name"], *([str(n), "x"] for n in range(5))]
    assert list(rejected(result)) == [position + 2]


@pytest.mark.parametrize(("top", "skip"), [("x,y\n\n", 2), ('"x\ny",z\n', 1), ('"x\ny",z\n', 2), ('"x,y\n', 1)])
def test_skip_rows(top, skip):
    result = convert(top + 'a,b\n1,"2"\n', {"skip_rows": skip})
    assert rows(result) == [["a", "b"], ["1", "2"]]
    assert row_numbers(result) == [top.count("\n") + 2]


@pytest.mark.parametrize(
    ("row", "reason"),
    [("1,a,b,c", "4 cells"), ("1,a,b,", "4 cells"), ('1,"open,b', "quote"), ('1,"12" pipe",b', "quote")],
)
def test_a_bad_row_is_rejected_alone(row, reason):
    result = convert(f'a,b,c\n0,"x\ny",z\n{row}\n2,y,z\n3,"y",z\n')
    assert row_numbers(result) == [2, 5, 6]
    assert list(rejected(result)) == [4]
    assert reason in rejected(result)[4]


def test_two_stray_quotes_swallow_nothing():
    text = 'a,b,c\n1,"x,2\n2,y,3\n3,z",4\n4,w,5\n'
    result = convert(text)
    assert (row_numbers(result), [question.option for question in result.report.questions]) == ([5], ["quoted_lines"])
    result = convert(text, {"quoted_lines": "keep"})
    assert (row_numbers(result), list(rejected(result)), result.report.questions) == ([3, 4, 5], [2], [])
    assert rows(convert(text, {"quoted_lines": "join"}))[1:] == [["1", "x,2\n2,y,3\n3,z", "4"], ["4", "w", "5"]]


def test_text_formulas_give_their_text():
    result = convert('="sku",name\n="007",="a\n"=""008""",=A1\n="",x\n')
    assert rows(result) == [["sku", "name"], ["007", '="a'], ["008", "=A1"], ["", "x"]]


def test_short_rows():
    result = convert("a,b,c\n1,2\n3,4,5\n6,7")
    assert rows(result)[1:] == [["1", "2", ""], ["3", "4", "5"]]
    assert notices(result)["short_rows"].places == ["row 2"]
    assert "cut off" in rejected(result)[4]


def test_a_product_named_total_is_no_total():
    assert not notices(convert("name,price\nTotal Quartz 9000,3\n"))


def test_configured_separator():
    assert rows(convert("a§b\n1,5§2\n", {"separator": "§"})) == [["a", "b"], ["1,5", "2"]]
    result = convert("a,b\n1,2\n", {"separator": ";"})
    assert (rows(result), list(notices(result))) == ([["a", "b"], ["1", "2"]], ["separator_differs"])


def test_header_only():
    result = convert("a;b", {"unique_columns": ["a"], "ffill_columns": ["b"]})
    assert (rows(result), list(notices(result))) == ([["a", "b"]], ["no_rows"])


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        *((empty, "empty") for empty in ("", " \n", "\ufeff", ";;\n;;\n", b"\xff\xfe")),
        (b"\xff\xfea\x00b", "not valid text"),
        (b"\x01\x02\x03\x04", "not text"),
        ("%PDF-1.7", "PDF"),
        ("<html><table></table></html>", "web page"),
        ('"No" 1,b\n1,2\n3,4\n', "line 1"),
    ],
)
def test_refusals(content, cause):
    assert cause in refusal(content)


@pytest.mark.parametrize("limit", ["file_bytes", "cells", "columns"])
def test_limits(limit):
    assert "the limit is 2 " in refusal("a,b,c\n1,2,3\n", limits=Limits(**{limit: 2}))


def test_a_file_past_the_cell_limit_is_refused_by_its_records_not_its_lines():
    content = "a,b\n" + '1,"x\n\n\ny"\n' * 5
    assert len(rows(convert(content, limits=Limits(cells=10)))) == 6
    assert "The file has 5 rows of 2 columns" in refusal(content, limits=Limits(cells=9))
