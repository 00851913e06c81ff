"""What holds for any CSV text."""

import csv
import io
from contextlib import suppress
from unittest.mock import patch

from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.engine.helpers import convert, rows
from transformations import Refusal
from transformations.readers.csv import blocks as csv_blocks
from transformations.readers.csv.records import Dialect, read_records

seeded = settings(derandomize=True, deadline=None, database=None, max_examples=200)
AS_WRITTEN = {"has_header": True, "quoted_lines": "join", "encoding": "cp1252"}
cells = st.text("ab1 é€\"',;|\t\n\r\\", max_size=6)
tables = st.integers(1, 4).flatmap(lambda n: st.lists(st.lists(cells, min_size=n, max_size=n), min_size=1, max_size=6))
messy = st.lists(st.sampled_from(["a", "é", " ", ",", ",", '"', '""', ',"', '",', "\n", "\n", "\r\n", "\r", "\ufeff"]))


def with_all_kept(content):
    """Random cells may look like headings or units. A row that leaves with no question is still a failure."""
    answers = []
    while True:
        try:
            result = convert(content, answers=answers)
            questions = result.report.questions
        except Refusal as refusal:
            if not (questions := refusal.questions):
                raise
        if not questions:
            return result
        assert len(answers) < 10, "an answer does not settle its question"
        answers += [{"option": each.option, "value": AS_WRITTEN.get(each.option, "keep")} for each in questions]


@seeded
@given(
    tables,
    st.sampled_from(",;\t|"),
    st.sampled_from(["\n", "\r\n", "\r"]),
    st.booleans(),
    st.sampled_from(["utf-8", "utf-8-sig", "utf-16", "cp1252"]),
    st.sampled_from([1, 20, 10_000]),
)
def test_a_written_table_reads_back(body, separator, line_end, quote_all, encoding, block_bytes):
    table = [
        ["name " + "abcdefghijklmnop"[n] for n in range(len(body[0]))],
        *(row for row in body if "".join(row).strip()),
    ]
    for row in table:
        # A cell whose lines each look like a whole row cannot be told from two stray quotes, and is rejected.
        csv.writer(line := io.StringIO(), delimiter=separator).writerow(row)
        parts = [part.count(separator) for part in line.getvalue().splitlines() if part.strip()]
        assume((len(parts) - 1) * (len(row) - 1) < 2 or set(parts) != {len(row) - 1})
    # Nothing in a file of one column tells its separator, and unquoted it would look like a title above a table.
    quoting = csv.QUOTE_ALL if quote_all or len(body[0]) == 1 else csv.QUOTE_MINIMAL
    lines = []
    for row in table:
        csv.writer(line := io.StringIO(), delimiter=separator, quoting=quoting).writerow(row)
        lines.append(line.getvalue().removesuffix("\r\n") + line_end)
    with patch.object(csv_blocks, "BLOCK_BYTES", block_bytes):
        assert rows(with_all_kept("".join(lines).encode(encoding))) == table


@settings(seeded, max_examples=500)
@given(messy.map("".join) | tables, st.integers(1, 3), st.booleans(), st.sampled_from([1, 7, 10_000]))
def test_blocks_equal_the_records(text, width, spaced, block_bytes):
    if isinstance(text, list):
        width = len(text[0])
        csv.writer(written := io.StringIO()).writerows(text)
        text = written.getvalue()
    data, dialect = text.encode(), Dialect(",", spaced=spaced)
    expected = [
        (record.line, (record.fields + [""] * width)[:width], ",".join(record.fields[width:]), record.broken)
        for record in read_records(data, dialect, 0, 0, width)
    ]
    found, line = [], 0
    with patch.object(csv_blocks, "BLOCK_BYTES", block_bytes):
        for block in csv_blocks.read_blocks(data, 0, dialect, width):
            fields = map(list, zip(*(column.to_pylist() for column in block.columns), strict=True))
            found += zip(block.lines + line, fields, block.extra.to_pylist(), block.broken, strict=True)
            line += block.line_count
    # Arrow reads a blank line as a row of empty cells; either way it is dropped later.
    assert [(n, row, extra.strip(","), broken) for n, row, extra, broken in found] == [
        (n, row, extra.strip(","), broken) for n, row, extra, broken in expected
    ]


@seeded
@given(st.lists(st.sampled_from(["1,x", "1,y", "2,x", ",x", "3", "4,x,y", '5,"x', "", " , "]), max_size=12))
def test_every_line_is_counted(lines):
    params = {"columns": [{"name": "a"}, {"name": "b"}], "unique_columns": ["a"]}
    counts = convert("\n".join(["a,b", *lines]), params).report.rows
    assert counts.output + counts.rejected + counts.filtered == sum(bool(line.strip(" ,")) for line in lines)


@seeded
@given(
    st.sampled_from([b"", b"a;b\n", b"sep=", b"\xff\xfe", b"PK\x03\x04", b"\xd0\xcf\x11\xe0", b"<?xml ", b"<p>"]),
    st.binary(max_size=40) | messy.map(lambda parts: "".join(parts).encode()),
    st.sampled_from([None, {"skip_rows": 1}, {"separator": " "}, {"sources": [{"root_paths": [["p"]]}]}]),
)
def test_any_bytes_give_a_result_or_a_refusal(start, rest, params):
    with suppress(Refusal):
        assert rows(convert(start + rest, params))[0]
