"""What a path sees around its record does not depend on how the file is cut into chunks and sections."""

import random
import sys
from unittest.mock import patch

import pytest

from tests.engine.helpers import convert, refusal, rows
from tests.engine.test_xml import column, one, source
from tests.engine.test_xml_sections import in_sections, outcome
from transformations.readers.xml import stream, surroundings


@pytest.fixture(params=[5, 100_000])
def any_chunks(request, monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_BYTES", request.param)


GROUPS = "<r><g k='1'><t>A</t><p>1</p></g><g k='2'><t>B</t><p>2</p></g><h><p>3</p></h></r>"


@pytest.mark.parametrize(
    ("path", "expected"),
    [
        (["/", "r", "g", "t"], ["A", "B", "A|B"]),
        (["..", "..", "g", "@k"], ["1", "2", "1|2"]),
        (["/", "r", "g[@k='1']", "t"], ["A", "", "A"]),
        (["/", "r", "g[t='A']", "p"], ["", "", "1"]),
        (["/", "r", "g"], ["", "", "A 1|B 2"]),
    ],
)
def test_a_path_sees_its_own_group_or_else_all_earlier_ones(any_chunks, path, expected):
    assert [row[1] for row in rows(convert(GROUPS, one(column("."), column(*path))))[1:]] == expected


def test_a_path_sees_the_records_of_another_source(any_chunks):
    document = "<r><h><id>1</id><cur>EUR</cur></h><p><id>1</id></p><p><id>1</id></p></r>"
    sources = [source(column("id"), column("..", "h", "cur")), source(column("id"), root=["h"], join={"on": ["id"]})]
    assert rows(convert(document, {"sources": sources}))[1:] == [["1", "EUR"]] * 2


@pytest.mark.parametrize(
    ("group", "expected"),
    [
        ("<t>B</t><t>A</t><p>1</p><p>2</p>", ["1", "2"]),
        ("<p>1</p><p>2</p><t>B</t><x/><t>A</t>", ["1", "2"]),
        ("<t>A</t><p>1</p><t>B</t><p>2</p>", ["1", "2"]),
        ("<t>B</t><p>1</p><t>AB</t></g><g><t>A</t><p>2</p>", ["2"]),
    ],
)
def test_a_group_is_tested_by_the_children_before_the_record_or_else_after_it(any_chunks, group, expected):
    assert rows(convert(f"<r><g>{group}</g></r>", one(root=["g[t='A']", "p"])))[1:] == [[cell] for cell in expected]


@pytest.mark.parametrize("rest", ["", "<p>2</p>", "</g><g><t>A</t><p>2</p>"])
def test_a_group_that_passes_only_after_some_of_its_records_is_refused(any_chunks, rest):
    document = f"<r><g><t>A</t><p>0</p></g><g><t>B</t><p>1</p>\n<t>A</t>{rest}</g></r>"
    assert 'by their "t". The one at line 2 fits' in refusal(document, one(root=["g[t='A']", "p"]))


@pytest.mark.parametrize("end", ["", "<t>A</t>"])
def test_a_group_is_searched_once_for_all_its_records(end):
    document = f"<r><g><t>A</t><p>0</p></g><g>{'<p>1</p>' * 500}{end}</g></r>"
    with patch.object(surroundings, "holds", wraps=surroundings.holds) as holds:
        assert len(rows(convert(document, one(root=["g[t='A']", "p"])))) == (502 if end else 2)
    assert holds.call_count < 5


@pytest.mark.parametrize("size", [20_000, 1_000_000])
def test_the_first_of_countless_values_is_taken_but_not_a_countless_element(monkeypatch, size):
    monkeypatch.setattr(stream, "CHUNK_BYTES", size)
    document = "<r><all>" + "".join(f"<t>{n}</t>" for n in range(10_500)) + "</all><p/></r>"
    assert rows(convert(document, one(column("/", "r", "all", "t", repeat="first"))))[1:] == [["0"]]
    assert "reaches more than" in refusal(document, one(column("/", "r", "all", repeat="first")))


@pytest.mark.parametrize("path", [["/", "r", "g", "t"], ["/", "r", "all"]])
def test_a_path_that_takes_too_much_is_refused(monkeypatch, path):
    monkeypatch.setattr(stream, "CHUNK_BYTES", 20_000)
    groups = "<g><t>A</t></g>" * 10_001
    document = f"<r>{groups}<all>{groups}</all>\n<p/></r>"
    assert "at line 2 reaches more than 10,000" in refusal(document, one(column(*path)))


def test_countless_groups_may_each_read_their_own_title(monkeypatch):
    monkeypatch.setattr(stream, "CHUNK_BYTES", 20_000)
    document = "<r>" + "".join(f"<g><t>{n}</t><p/></g>" for n in range(11_000)) + "</r>"
    assert rows(convert(document, one(column("/", "r", "g", "t"))))[1:] == [[str(n)] for n in range(11_000)]


def random_element(chance, depth):
    name = chance.choice("gghppqtt" if depth < 3 else "pqtt")
    attribute = chance.choice(["", " k='1'", " k='2'"])
    count = 0 if name == "t" or depth > 3 else chance.randrange(5 if name in "gh" else 3)
    content = "".join(random_element(chance, depth + 1) for _ in range(count)) or chance.choice("AAB")
    return f"<{name}{attribute}>{content}</{name}>" + chance.choice(["", "\n"])


def random_tag(chance, names):
    return chance.choice(names) + chance.choice([""] * 7 + ["[@k='1']", "[t='A']", "[q='A']"])


def random_path(chance):
    start = chance.choice([["/", "r"], ["/", "r"], [".."], ["..", ".."]])
    tags = [random_tag(chance, names) for names in ("gghq*", "ghpqt*", "pqt")[: chance.randrange(4)]]
    return [*start, *tags, *chance.choice([["t"], ["@k"], [] if tags else ["q"]])]


def random_case(seed):
    chance = random.Random(seed)
    run = "<p><t>A</t></p>\n" * chance.choice([0, 30])  # long enough to be shared among processes
    document = "<r>" + "".join(random_element(chance, 1) for _ in range(8)) + run + "</r>"
    sources = []
    for record in chance.choice(["p", "p", "pq", "ph"]):
        columns = [column(*random_path(chance)) for _ in range(3)]
        columns.append(column("t", per="t", otherwise=[random_path(chance)]))
        columns.append(column("q", otherwise=[random_path(chance)]))
        columns[0]["identifies"] = chance.random() < 0.2
        above = [random_tag(chance, "gh*")] if chance.random() < 0.3 else []
        sources.append(source(*columns, root=[*above, record]))
    return document, {"sources": sources}


@pytest.mark.parametrize("most", [3, 10_000])
def test_any_path_gives_the_same_however_the_file_is_cut(monkeypatch, most):
    monkeypatch.setattr("transformations.readers.xml.surroundings.MOST_ELEMENTS", most)
    for seed in range(40):
        case = random_case(seed)
        whole = outcome(*case)
        for size in (3, 40, 300):
            with patch.object(stream, "CHUNK_BYTES", size):
                assert outcome(*case) == whole, (seed, size)
        if sys.platform == "linux":
            with in_sections():
                assert outcome(*case) == whole, seed
