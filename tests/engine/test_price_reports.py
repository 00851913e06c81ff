"""A delivery's report, and finding the changes that guards hold."""

import json
from decimal import Decimal

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded
from tests.engine.test_articles import GUARDS, Supplier, as_rows
from transformations.catalogue import spread
from transformations.catalogue.guards import change_in_percent
from transformations.catalogue.report import write_report
from transformations.catalogue.waiting import Filter, HeldChanges
from transformations.options.articles import Articles
from transformations.table import arrays
from transformations.table.parquet import StoredTable

LAYOUT = {
    "type": "normalization",
    "fields": [{"name": "sku"}, {"name": "title"}, {"name": "price", "type": "number"}, {"name": "unit"}],
}
BOTH = [*GUARDS, {"column": "unit"}]


def file(*rows):
    return "sku;title;price;unit\n" + "".join(";".join([sku, f"Pipe {sku}", *rest]) + "\n" for sku, *rest in rows)


def delivered(first, second, guards=BOTH):
    supplier = Supplier(own=[], shared=[LAYOUT], guards=guards)
    supplier.deliver(file(*first))
    before = supplier.version
    supplier.deliver(file(*second))
    return supplier, before


def reported(supplier, before, folder):
    rules = Articles.model_validate({"key": ["sku"], "guards": supplier.guards})
    write_report(supplier.version, before, rules, str(supplier.jobs), folder)
    return json.loads((folder / "report.json").read_text()), StoredTable(folder / "report.parquet").read()


def test_a_report_divides_the_passed_changes_from_the_held_ones(tmp_path):
    first = [(sku, "10", "m") for sku in "abcdefg"]
    second = [("a", "11", "m"), ("b", "1000", "m"), ("c", "9.5", "m"), ("d", "", "m"), ("e", "10", "kg")]
    figures, table = reported(*delivered(first, [*second, ("f", "10", "m"), ("h", "3", "m")]), tmp_path)
    assert [figures[name] for name in ("articles", "added", "removed", "changed", "held")] == [7, 1, 1, 2, 3]
    price, unit = figures["fields"]
    assert (price["dearer"], price["cheaper"]) == ({"all": 2, "held": 1}, {"all": 1, "held": 0})
    assert (sum(price["passed_bars"]), price["held_bars"][-2:], price["median"]) == (2, [1, 1], "10.0")
    assert [row["article"] for row in price["largest"]] == ["d", "b", "a", "c"]
    assert unit["changes"] == {"all": 1, "held": 1}
    assert as_rows(table) == [
        ["d", "Pipe d", "Changed", "price", "10", "", "", "Held"],
        ["b", "Pipe b", "Dearer", "price", "10", "1000", "9900.0", "Held"],
        ["a", "Pipe a", "Dearer", "price", "10", "11", "10.0", "Passed"],
        ["c", "Pipe c", "Cheaper", "price", "10", "9.5", "-5.0", "Passed"],
        ["e", "Pipe e", "Changed", "unit", "m", "kg", "", "Held"],
        ["g", "Pipe g", "Removed", "price", "10", "", "", ""],
        ["h", "Pipe h", "Added", "price", "", "3", "", ""],
    ]
    assert table.columns["New"].numbers.tolist() == [False, True, True, True, False, False, True]


def test_a_price_is_reported_without_a_guard_and_for_a_first_delivery(tmp_path):
    supplier, before = delivered([("a", "0.5785", "m")], [("a", "57.85", "m")], guards=[])
    assert reported(supplier, before, tmp_path)[0]["fields"][0]["largest"][0]["percent"] == "9900.0"
    figures, table = reported(supplier, type(before)(), tmp_path)
    assert (figures["added"], figures["fields"][0]["largest"], len(table)) == (1, [], 1)


def test_an_earlier_job_s_held_changes_are_not_in_a_later_report(tmp_path):
    supplier, _ = delivered([("a", "1", "m"), ("b", "1", "m")], [("a", "5", "m"), ("b", "1", "m")])
    before = supplier.version
    supplier.update("sku;price\nb;1.05\n")
    figures, table = reported(supplier, before, tmp_path)
    assert (figures["held"], [row[0] for row in as_rows(table)]) == (0, ["b"])


@seeded(100)
@given(st.lists(st.tuples(st.integers(1, 4000), st.integers(-100, 9000)), min_size=1, max_size=20))
def test_a_report_s_percentages_are_those_of_the_guards(cents):
    old, new = (arrays.texts([str(Decimal(pair[side]) / 100) for pair in cents]) for side in (0, 1))
    quick = spread.as_texts(spread.percents(spread.as_floats(old), spread.as_floats(new)))
    assert [Decimal(text) for text in quick.to_pylist()] == list(map(Decimal, change_in_percent(old, new).to_pylist()))


def test_a_change_on_an_edge_is_in_the_bar_nearer_zero():
    bars = spread.bars_of(np.array([-100, -90, -5, -0.0, 0.0, 5, 10, 10.1, 9900, np.nan]))
    assert bars.tolist() == [0, 1, 6, 6, 7, 7, 8, 9, 15, spread.OTHER]


@pytest.fixture(scope="module")
def held():
    first = [(sku, "100", "m") for sku in "abcdefg"]
    rises = [("a", "112", "m"), ("b", "112.4", "m"), ("c", "111.9", "m"), ("d", "112", "m")]
    supplier, _ = delivered(first, [*rises, ("e", "11200", "m"), ("f", "112", "kg"), ("g", "1", "m")])
    return HeldChanges(supplier.version.waiting)


def found(held, wanted):
    return "".join(row.article for row in held.page(held.matching(wanted), 0, 50))


def test_the_general_rise_leaves_the_slips_and_the_article_whose_unit_changes_too(held):
    assert held.general_change() == Filter(lowest=11.9, highest=12.4)
    assert found(held, held.general_change()) == found(held, Filter(bar=9)) == "badc"
    assert found(held, Filter()) == "fegbadc"
    assert held.field_counts() == [("price", 6), ("price, unit", 1)]
    assert (found(held, Filter(fields="price, unit")), found(held, Filter(search="KG"))) == ("f", "f")
    assert found(held, Filter(highest=0)) == "g"


def test_a_slip_in_every_price_is_not_offered_as_a_general_rise():
    supplier, _ = delivered([(sku, "1", "m") for sku in "abcd"], [(sku, "100", "m") for sku in "abcd"])
    assert HeldChanges(supplier.version.waiting).general_change() is None


def test_a_token_and_a_fingerprint_stand_for_the_values_that_were_seen():
    supplier, _ = delivered([("a:%", "1", "m"), ("b", "1", "m")], [("a:%", "2", "m"), ("b", "2", "m")])
    seen, every = HeldChanges(supplier.version.waiting), np.ones(2, bool)
    tokens = [row.token for row in seen.page(every, 0, 50)]
    supplier.deliver(file(("a:%", "2", "m"), ("b", "200", "m")))
    now = HeldChanges(supplier.version.waiting)
    assert now.named_by([*tokens, "nonsense"]).tolist() == [True, False]
    assert now.fingerprint(every) != seen.fingerprint(every)


def test_nothing_held_is_an_empty_page():
    nothing = HeldChanges(Supplier().version.waiting)
    every = nothing.matching(Filter(search="x", bar=1))
    assert (nothing.page(every, 0, 50), nothing.general_change(), nothing.field_counts()) == ([], None, [])
    assert nothing.fingerprint(every)
