"""XML paths, repeats, line numbers and streaming."""

from unittest.mock import patch

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.engine.helpers import convert, notices, records, refusal, row_numbers, rows
from transformations import InputFile, Limits
from transformations.expressions.xml_path import parse_path
from transformations.readers.xml import flat, sections
from transformations.readers.xml import stream as xml_stream
from transformations.readers.xml.records import Records
from transformations.readers.xml.surroundings import Surroundings


def column(*path, **options):
    return {"path": list(path), **options}


def source(*columns, root=("p",), **options):
    return {"root_paths": [list(root)], "columns": list(columns) or [None], **options}


def one(*columns, **options):
    return {"sources": [source(*columns, **options)]}


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (["@id"], "007"),
        (["v"], "1|2"),
        (["v[@t='net']"], "1"),
        (["v[not(@t)]"], "2"),
        (["f[n='b']", "x"], "y"),
        ([None, "x"], "x|y"),
        (["text"], "a bold <c>"),
        (["..", "@name"], "G"),
        (["/", "r", "head", "currency"], "EUR"),
    ],
)
def test_paths(path, expected):
    document = """<!DOCTYPE r SYSTEM "absent.dtd" [<!ENTITY euro "EUR">]>
    <r xmlns="urn:a" xmlns:g="urn:g"><head><currency>&euro;</currency></head><group name="G"><p id="007">
      <g:v t="net">1</g:v><v> 2 </v><f><n>a</n><x>x</x></f><f><n>b</n><x>y</x></f>
      <text>a <!-- no --><b>bold</b> <![CDATA[<c>]]></text></p></group></r>"""
    result = convert(document, one(column(*path, name="c")))
    assert (rows(result), row_numbers(result)) == ([["c"], [expected]], [2])


PRICES = "<p><id>1</id><price><net>9</net></price><price><net>8</net><from>10</from></price></p>"


@pytest.mark.parametrize(
    ("repeat", "expected"),
    [("join", [["1", "9|8", "|10"]]), ("first", [["1", "9", "10"]]), ("rows", [["1", "9", ""], ["1", "8", "10"]])],
)
def test_repeats(repeat, expected):
    params = one(column("id"), column("price", "net", repeat=repeat), column("price", "from", repeat=repeat))
    assert rows(convert(PRICES, params))[1:] == expected


def test_a_lone_joined_column_has_no_gaps():
    assert rows(convert(PRICES, one(column("price", "from")))) == [["price/from"], ["10"]]


def test_a_path_that_finds_nothing():
    result = convert(PRICES, one(column("price", "net"), column("price", "tax"), column("x", required=False)))
    assert rows(result)[1] == ["9|8", "", ""]
    assert [notice.message for notice in result.report.notices] == ['The path "price/tax" finds nothing in any record.']


def test_the_wildcard_takes_the_rest():
    document = """<p id="1"><sku>2</sku><skip><x>0</x></skip><d lang="en"><b>New</b> model</d>
      <f><n>Width</n><v>3</v><unit>mm</unit></f></p>"""
    columns = column("sku"), None, column("f", name_from=["n"], value_from=["v"])
    assert records(convert(document, one(*columns, exclude=[["skip"]], name_separator="."))) == [
        {"sku": "2", "@id": "1", "d.@lang": "en", "d": "New model", "f.unit": "mm", "Width": "3"}
    ]


def test_pivots_may_find_a_name_in_either_place():
    document = '<p><f><n>a</n><v>1</v></f><f id="b"><v>2</v></f><f><v>3</v></f></p>'
    result = convert(document, one(*(column("f", name_from=[name], value_from=["v"]) for name in ("n", "@id"))))
    assert records(result) == [{"a": "1", "b": "2"}]
    assert notices(result)["pivot_value_without_name"].places == ['row 1: "3"']


def test_a_later_section_is_joined():
    document = "<r><p><id>1</id></p><p><id>2</id></p><map><id>2</id><group>G</group></map></r>"
    params = {"sources": [source(), source(root=["map"], join={"on": ["id"]})]}
    assert rows(convert(document, params)) == [["id", "group"], ["1", ""], ["2", "G"]]


@pytest.mark.parametrize("encoding", ["utf-16", "windows-1252"])
def test_declared_encodings(encoding):
    result = convert(f'<?xml version="1.0" encoding="{encoding}"?>\n<r>\n<p>é€</p></r>'.encode(encoding), one())
    assert (rows(result), row_numbers(result)) == ([["p"], ["é€"]], [3])


def test_line_numbers_in_a_long_file():
    shapes = ["<p><a/></p>", '<p\n a="1">\n</p>', "<!-- <p> -->\n<p><![CDATA[x\n<p>]]></p>", "<g:p>x&#10;y</g:p>"]
    result = convert('<r xmlns:g="urn:g">' + "\n" * 70_000 + "\n".join(shapes) + "</r>", one())
    assert row_numbers(result) == [70_001, 70_002, 70_006, 70_008]


@pytest.mark.parametrize(
    ("document", "cause"),
    [
        ("<r>\n<p>A&B x</p></r>", "malformed at line 2"),
        ("<r>\n<p>1</p>\n<p>", "malformed at line 3"),
        ("<r><q>1</q></r>", 'the document element is "r"'),
        ("<r>" * 300 + "<p/>" + "</r>" * 300, "limit of 256"),
        ('<!DOCTYPE r [<!ENTITY e "<p>1</p>">]><r>&e;&e;</r>', 'entity "e"'),
    ],
    ids=range(5),
)
def test_refusals(document, cause):
    assert cause in refusal(document, one())


def test_an_embedded_document_is_refused_by_its_size():
    assert "over 10 MB" in refusal(f"<p>{'x' * 10_500_000}</p>", one())


def test_nothing_outside_the_file_is_read(tmp_path):
    (other := tmp_path / "other.txt").write_text("private")
    assert "private" not in refusal(f'<!DOCTYPE p [<!ENTITY e SYSTEM "{other.as_uri()}">]><p>&e;</p>', one())


def test_memory_does_not_follow_the_document(tmp_path, monkeypatch):
    monkeypatch.setattr(xml_stream, "CHUNK_BYTES", 500)
    (path := tmp_path / "big.xml").write_text(f"<r><h>1</h>{'<x><y/></x>' * 2000}{'<g><p><a/></p></g>' * 2000}</r>")
    surroundings = Surroundings()
    for tags in (["h"], ["g", "p", "a"]):
        surroundings.will_follow(parse_path(["/", "r", *tags]))
    batches = Records(InputFile(path), {"p"}, Limits(), float, surroundings).until()
    assert max(sum(1 for _ in batch[0][0].getroottree().iter()) for batch in batches) < 200


PIECES = ["<t>A</t>", "<t>B</t>", "<p><a>1</a></p>", "<p>\n<a>2</a><p><a>3</a></p></p>", "<x/>", "\n"]


@settings(derandomize=True, deadline=None, database=None, max_examples=150)
@given(
    st.lists(st.lists(st.sampled_from(PIECES), max_size=6, unique_by=lambda piece: piece[:3] == "<t>" or piece)),
    st.sampled_from([["p"], ["g[t='A']", "p"], ["g", None]]),
    st.integers(1, 60),
)
def test_results_do_not_depend_on_the_chunk_size(groups, root, chunk_bytes):
    body = "".join(f'<g n="{n}">{"".join(pieces)}</g>' for n, pieces in enumerate(groups))
    document = f"<r><h><id>H</id></h><g><t>A</t><p><a>0</a></p></g>{body}</r>"
    columns = None, column("..", "@n"), column("..", "t"), column("/", "r", "h", "id")
    params = {"sources": [source(*columns, root=root), source(root=["h"])]}
    whole = convert(document, params)
    with patch.object(xml_stream, "CHUNK_BYTES", chunk_bytes), patch.object(sections, "PIECE_BYTES", 20):
        chunked = convert(document, params)
    assert (rows(chunked), row_numbers(chunked)) == (rows(whole), row_numbers(whole))


def items(*columns):
    return {"sources": [{"root_paths": [["item"]], "columns": list(columns)}]}


@pytest.mark.parametrize(
    ("markup", "text"),
    [
        ("Pack of 10<br/>20 mm", "Pack of 10 20 mm"),
        ("<p>Length 5</p><p>8 holes</p>", "Length 5 8 holes"),
        ("<b>S</b>crew for H<sub>2</sub>O", "Screw for H2O"),
        ("<del>10</del>12", "10 12"),
        ("10<sup>2</sup> m<sup>2</sup>", "10^2 m2"),
    ],
)
def test_markup_keeps_words_apart_and_splits_none(markup, text):
    assert rows(convert(f"<r><item><d>{markup}</d></item></r>", items({"path": ["d"]})))[1] == [text]


def test_a_pivot_keeps_equal_values_of_one_element_and_drops_a_repeated_element():
    feature = "<f><n>Size</n><v>10</v><v>10</v><v>20</v></f>"
    params = items({"path": ["f"], "name_from": ["n"], "value_from": ["v"]})
    assert rows(convert(f"<r><item>{feature * 2}</item></r>", params)) == [["Size"], ["10|10|20"]]


def test_tests_on_one_element_stay_on_its_row():
    def read(prices, *tags):
        columns = ({"name": tag, "path": [tag, "a" if "@" in tag else "q"], "repeat": "rows"} for tag in tags)
        document = "".join(f"<p t='{kind}'><a>{amount}</a><q>{low}</q></p>" for kind, amount, low in prices)
        return rows(convert(f"<r><item>{document}</item></r>", items(*columns)))[1:]

    prices = [("net", 10, 1), ("list", 12, 5), ("net", 8, 100)]
    assert read(prices, "p[@t='net']", "p") == [["10", "1"], ["", "5"], ["8", "100"]]
    assert read(prices, "p[@t='net']", "p[@t='list']") == [["10", "12"], ["8", "12"]]


@pytest.mark.parametrize(
    "top", ["BMECAT", "ONIXMessage", "rss xmlns:g='http://base.google.com/ns/1.0'", "m xmlns='urn:gs1:gdsn:xsd:3'"]
)
def test_a_standard_proves_its_decimal_point(top):
    document = f"<{top}><item><p>1.299</p></item></{top.split()[0]}>"
    steps = [{"type": "normalization", "fields": [{"name": "p", "type": "number"}]}]
    assert rows(convert(document, items(None), steps=steps))[1] == ["1.299"]
    assert rows(convert(document, items(None) | {"decimal_separator": ","}, steps=steps))[1] == ["1299"]
    assert "decimal mark" in refusal("<r><item><p>1.299</p></item></r>", items(None), steps=steps)


def test_a_column_that_no_record_has_is_absent():
    table = convert("<r><item><a/></item></r>", items({"path": ["a"]}, {"path": ["b"]})).table
    assert [column.is_absent for column in table.columns.values()] == [False, True]


def test_utf8_that_is_declared_as_latin_1_is_asked_about():
    document = '<?xml version="1.0" encoding="ISO-8859-1"?><r><item><n>Café crème</n></item></r>'
    assert "CafÃ©" in refusal(document, items(None))
    assert rows(convert(document, items(None) | {"garbled_text": "repair"}))[1] == ["Café crème"]


def test_the_file_that_a_doctype_names_is_not_read(tmp_path):
    (other := tmp_path / "other.dtd").write_text("no declarations")
    assert rows(convert(f'<!DOCTYPE r SYSTEM "{other}"><r><p><a>1</a></p></r>', one())) == [["a"], ["1"]]


CHILDREN = ["<a>1</a>", "<a/>", "<n:a> 2 </n:a>", "<b>&amp;</b>", "\n<c>é</c>", "<d>4</d>"]
NOT_FLAT = ["<a u='kg'>1</a>", "<b>x<i>y</i></b>", "own text", "<p><a>in</a></p>", "<e><f>1</f></e>"]
SOME_COLUMNS = [None, column("a"), column("b", repeat="first"), column("@id"), column("..", "h"), column("a", "@u")]


@settings(derandomize=True, deadline=None, database=None, max_examples=100)
@given(
    st.lists(
        st.tuples(
            st.sampled_from(["", "", "", " id='1'"]), st.lists(st.sampled_from(CHILDREN * 4 + NOT_FLAT), max_size=4)
        )
    ),
    st.lists(st.sampled_from(SOME_COLUMNS), min_size=1, unique_by=str),
    st.integers(1, 200),
)
def test_flat_records_in_batches_give_what_the_walk_does(parts, columns, chunk_bytes):
    body = "".join(f"<p{attribute}>{''.join(children)}</p>" for attribute, children in parts)
    document, params = f"<r xmlns:n='urn:n'><h>H</h><p><a>0</a></p>{body}</r>", one(*columns)
    with patch.object(xml_stream, "CHUNK_BYTES", chunk_bytes):
        batched = convert(document, params)
    with patch.object(flat, "MOST_DECLINED", 0):
        walked = convert(document, params)
    assert (rows(batched), batched.report.notices) == (rows(walked), walked.report.notices)


def test_two_columns_may_take_the_same_path():
    columns = [{"name": name, "path": ["gtin"]} for name in ("sku", "ean")]
    result = convert("<r><i><gtin>1</gtin></i></r>", {"sources": [{"root_paths": [["i"]], "columns": columns}]})
    assert rows(result) == [["sku", "ean"], ["1", "1"]]
