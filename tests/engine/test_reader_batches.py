"""JSON, fixed-width text, DATANORM, markup and XML are read in batches, which never shows in a result."""

import json
import random
from itertools import pairwise

import pytest

from tests.engine.batches import in_batches_of
from tests.engine.helpers import convert, records, refusal, rows
from tests.engine.test_batches import outcome
from tests.engine.test_datanorm import WHOLE
from tests.engine.test_list_deliveries import imported
from tests.engine.trade_files import article, datanorm
from transformations import Limits
from transformations.readers.datanorm import fields
from transformations.readers.odd_rows import totals
from transformations.readers.xml import stream


def json_feed(chance):
    def value(depth):
        kind = chance.randrange(5) if depth < 3 else 0
        if kind == 3:
            return [value(depth + 1) for _ in range(chance.randrange(3))]
        if kind == 4:
            return {key: value(depth + 1) for key in chance.sample("abcdefghij", chance.randrange(3))}
        return chance.choice([None, True, False, 1.299, -12345678, 1e30, "", "2,5", 'ü€😀"', "a\nb"])

    goods = [{"id": n} | {key: value(0) for key in chance.sample("uvw", 2)} for n in range(chance.randint(2, 12))]
    ascii_only = chance.random() < 0.5
    text = chance.choice(
        [
            json.dumps({"n": 12345, "goods": goods}, indent=1, ensure_ascii=ascii_only),
            json.dumps({f"A{each['id']}": each for each in goods}, ensure_ascii=ascii_only),
            "\n\n".join(json.dumps(each, ensure_ascii=ascii_only) for each in goods),
        ]
    )
    return text[: chance.choice([None, None, None, chance.randrange(9, len(text))])], None


def fixed_width(chance):
    words = ["Säge", "€ 5", "", "galvanized", "😀", "a\0\0"]
    lines = [f"{n:<4}{chance.choice(words):<9}{chance.choice(words)}" for n in range(chance.randint(1, 14))]
    text = "".join(line + chance.choice(["\n", "\r\n", "\r", "\n\n"]) for line in ["sku name     more", *lines])
    return text[: chance.choice([None, -1, -4])], {"column_starts": [1, 5, 14]}


def datanorm_file(chance):
    more = [article(f"1{n}", chance.choice(["100", "1,5", "x", "0"]), text=chance.choice(["T1", ""])) for n in range(6)]
    content = datanorm(*chance.sample([*WHOLE, *more, "", "T;N;T1;;2;;Neu;;;;"], 14))
    return content[: chance.choice([None, None, -2, -9])], None


def web_page(chance):
    cells = ["<td>a  b", "<td>", '<td x:num="1.25">1,3', "<td><s>9</s> 7", "<td rowspan=2>m", '<td x:num="1e17">1E+17']
    lines = (f"<tr><td>A{n}" + "".join(chance.choices(cells, k=min(n // 3, 3))) for n in range(12))
    return f"<html><table><tr><th>sku<th>name{''.join(lines)}</table></html>", None


@pytest.mark.parametrize(("made", "turns"), [(json_feed, 30), (fixed_width, 12), (datanorm_file, 3), (web_page, 5)])
def test_the_batch_size_changes_no_output_rejection_or_notice(made, turns):
    chance = random.Random(1)
    for _ in range(turns):
        content, params = made(chance)
        expected = outcome(content, params, [])
        with in_batches_of(chance.randint(2, 6)):
            assert outcome(content, params, []) == expected, content


@pytest.mark.parametrize(("more", "cells"), [("", ['{"w": 1.50}', "true"]), (', "page": 1', ["1.50", "true"])])
def test_sent_rows_keep_nested_values_unless_they_turn_out_to_be_a_feed(more, cells):
    sent = ", ".join(f'{{"id": "A{n}", "size": {{"w": 1.50}}, "new": true}}' for n in range(9))
    columns = {"article_id1": "id", "description": "size/w" if more else "size", "article_id2": "new"}
    with in_batches_of(2):
        found = records(convert(f'{{"data": [{sent}]{more}}}', **imported(columns=columns)))
    assert [[row[name] for name in columns] for row in found] == [[f"A{n}", *cells] for n in range(9)]


def test_sent_rows_past_a_limit_are_not_called_a_file():
    sent = json.dumps({"data": [{"id": n} for n in range(9)]})
    assert refusal(sent, limits=Limits(cells=5), **imported(columns={"article_id1": "id"})).startswith("The delivery")


def test_fixed_places_count_characters():
    chance, starts = random.Random(2), [1, 3, 4, 9]
    lines = ["a bc    d", *("x" + "".join(chance.choices("aü€😀 ", k=chance.randrange(12))) for _ in range(40))]
    params = {
        "column_starts": starts,
        "has_header": True,
        "skip_rows": 0,
        "crossing_values": "keep",
        "headings": "keep",
    }
    expected = [[line[start - 1 : end - 1].strip() for start, end in pairwise([*starts, 99])] for line in lines]
    assert rows(convert("\r\n".join([*lines, ""]), params)) == expected


def test_datanorm_past_its_limit_is_refused(monkeypatch):
    monkeypatch.setattr(fields, "LARGEST_BYTES", 200)
    assert "the limit is 200 bytes" in refusal(datanorm(*WHOLE))


@pytest.mark.parametrize("size", [20, 90, 100_000])
def test_picked_columns_stay_with_their_records(monkeypatch, size):
    monkeypatch.setattr(stream, "CHUNK_BYTES", size)
    text = """<r><cur>EUR</cur>
        <p><id>1</id><s><land>DE</land><v><a>1</a></v><v><b>2</b><cur>USD</cur></v></s><s><v/></s></p>
        <p><code>2</code></p><cur>CHF</cur><p><id> </id><code>3</code><s><v><a>4</a><a>5</a></v></s></p></r>"""
    columns = [
        {"name": "id", "path": ["id"], "otherwise": [["code"]]},
        {"name": "amount", "path": ["s", "v", "a"], "per": "v", "otherwise": [["b"]]},
        {"name": "land", "path": ["s", "v", "land"], "per": "v", "otherwise": [["..", "land"]]},
        {"name": "cur", "path": ["s", "v", "cur"], "per": "v", "otherwise": [["/", "r", "cur"]]},
    ]
    assert rows(convert(text, {"sources": [{"root_paths": [["p"]], "columns": columns}]}))[1:] == [
        ["1", "1|2|", "DE|DE|", "EUR|USD|EUR"],
        ["2", "", "", ""],
        ["3", "4; 5", "", "EUR; CHF"],
    ]


def test_subtotals_are_found_in_any_column_however_many_they_are(monkeypatch):
    monkeypatch.setattr(totals, "SEARCHED_ROWS", 8)
    groups = (f"A{n}1;Volta;Bolt;1.50\nA{n}2;Volta;Nut;2.25\nA{n}3;Acme;Pin;1.00\n;;Subtotal;4.75\n" for n in range(30))
    counts = convert("sku;brand;name;price\n" + "".join(groups)).report.rows
    assert (counts.output, counts.filtered) == (90, 30)


@pytest.mark.parametrize("size", [20, 100_000])
def test_a_path_reaches_an_earlier_section_that_has_records_too(monkeypatch, size):
    monkeypatch.setattr(stream, "CHUNK_BYTES", size)
    goods = "<p><id>1</id></p>" * 5
    text = f"<r><tools><cur>EUR</cur>{goods}</tools><parts>{goods}</parts></r>"
    columns = [{"path": ["id"]}, {"path": ["/", "r", "tools", "cur"]}]
    assert rows(convert(text, {"sources": [{"root_paths": [["p"]], "columns": columns}]}))[1:] == [["1", "EUR"]] * 10


def test_a_style_sheet_strikes_out_wherever_it_is_cut():
    page = "<html><style>.old{text-decoration:line-through}</style><table><tr><th>sku<th>price"
    with in_batches_of(2):
        result = convert(f"{page}<tr><td>A1<td>1<tr><td>A2<td class=old>5</table></html>")
    assert [question.id for question in result.report.questions] == ["struck_out"]
