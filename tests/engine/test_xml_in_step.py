"""Joined XML columns stay in step, and columns that pick their values."""

import random

import pytest

from tests.engine.helpers import convert, records, refusal
from transformations import ConfigError, Limits

CHILDREN = {"a": "<a>{}</a>", "b": "<b>{}</b>", "c/d": "<c><d>{}</d></c>", "e/@f": '<e f="{}"/>'}


def read(content, *columns, **more):
    return records(convert(content, {"sources": [{"root_paths": [["item"]], "columns": list(columns)}]}, **more))


@pytest.mark.parametrize("seed", range(40))
def test_each_place_holds_the_values_of_its_own_element(seed):
    chance = random.Random(seed)
    names = chance.sample(list(CHILDREN), chance.randint(2, 4))
    has_wildcard = seed % 2
    listed = names[: chance.randint(0, len(names))] if has_wildcard else names
    numbers = iter(range(10**6))

    def group():
        return {name: [f"v{next(numbers)}" for _ in range(chance.choice([0, 1, 1, 1, 2, 3]))] for name in names}

    items = [[group() for _ in range(chance.randint(2, 4))] for _ in range(8)]
    for groups in items:  # two columns have values, so that there is something to be in step with
        for name in names[:2]:
            chance.choice(groups)[name].append(f"v{next(numbers)}")

    def written(own):
        return "<g>" + "".join(CHILDREN[name].format(value) for name in names for value in own[name]) + "</g>"

    content = "".join(f"<item>{''.join(map(written, groups))}</item>" for groups in items)
    columns = [{"path": ["g", *name.split("/")]} for name in listed] + [None] * has_wildcard
    for row, groups in zip(read(f"<r>{content}</r>", *columns), items, strict=True):
        for name in names:
            expected = "|".join("; ".join(own[name]) for own in groups) if any(own[name] for own in groups) else ""
            assert row.get(f"g/{name}", "") == expected


def test_an_inner_group_has_a_place_where_its_element_is_missing():
    content = "<item><p><n>1</n></p><p><n>2</n><t><x>DE</x></t></p><p><n>3</n><t><y>EU</y></t></p></item>"
    expected = [{"p/n": "1|2|3", "p/t/x": "|DE|", "p/t/y": "||EU"}]
    assert read(content, None) == read(content, *({"path": name.split("/")} for name in expected[0])) == expected


def test_a_value_stays_beside_its_unit_inside_a_place():
    content = '<item><g><n>1</n><w>5</w><w u="kg">6</w></g><g><n>2</n><w u="g">7</w></g></item>'
    assert read(content, None) == [{"g/n": "1|2", "g/w": "5; 6|7", "g/w/@u": "; kg|g"}]


def test_an_element_that_occurs_once_joins_its_repeats_as_ever():
    assert read("<item><g><n>1</n><t>a</t><t>b</t></g></item>", None) == [{"g/n": "1", "g/t": "a|b"}]


def test_a_header_default_reaches_the_last_record_of_a_long_file():
    column = {"path": ["p", "c"], "per": "p", "otherwise": [["/", "r", "head", "c"]]}
    content = "<r><head><c>CHF</c></head>" + "<item><p><c>EUR</c></p><p/></item>" * 9000 + "</r>"
    assert {row["p/c"] for row in read(content, column)} == {"EUR|CHF"}


@pytest.mark.parametrize(
    "column",
    [{"per": "q"}, {"name_prefix": "x"}, {"values": {"a": "b"}, "repeat": "rows"}, {"otherwise": [["a+b", "c"]]}],
)
def test_options_that_cannot_work_are_refused(column):
    with pytest.raises(ConfigError):
        read("<item/>", {"path": ["p", "c"], **column})


@pytest.mark.parametrize("column", [None, {"path": ["."], "name": "all"}, {"path": ["item"]}])
def test_records_inside_records_pay_for_their_copies(column):
    content = "<item>" * 100 + "x" * 100_000 + "</item>" * 100
    params = {"sources": [{"root_paths": [["item"]], "columns": [column]}]}
    assert "text" in refusal(content, params, limits=Limits(added_bytes=3_000_000))
    assert len(records(convert(content, params))) == 100
