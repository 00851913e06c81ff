"""Reading many suppliers' versions as one catalogue: search, offers, overlaps, sources and exports."""

import csv
import io
import tempfile
from contextlib import nullcontext
from itertools import combinations
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded, table_of
from transformations import Plan, Refusal
from transformations.catalogue import finding
from transformations.catalogue.assortment import Assortment, columns_of
from transformations.catalogue.derivation import derivations
from transformations.catalogue.exporting import Export, Part, write_export
from transformations.catalogue.layout import Layout
from transformations.catalogue.offers import offers_for
from transformations.catalogue.overlaps import read_overlaps
from transformations.options.articles import Guard
from transformations.plan import Output
from transformations.table.pages import PageTooLarge
from transformations.table.table import Table
from transformations.versions.merge import write_version


def stored(root, supplier, text):
    header, *rows = csv.reader(text.splitlines(), delimiter=";")
    table, folder = (
        table_of(**{n: [row[i] for row in rows] for i, n in enumerate(header)}),
        Path(tempfile.mkdtemp(dir=root)),
    )
    write_version(table, Table({}, np.empty(0, np.int64)), ["sku"], "replace", "custom", folder)
    return Assortment(supplier, f"S{supplier}", str(folder), len(rows), lambda n: nullcontext(folder / f"{n}.parquet"))


def catalogue_of(root, *texts):
    assortments = tuple(stored(root, number, text) for number, text in enumerate(texts))
    return assortments, Layout.of(columns_of(assortments), ["sku"], [], [])


def typed(**types):
    fields = [{"name": name, "type": kind} for name, kind in types.items()]
    return Plan.parse({"steps": [{"type": "normalization", "fields": fields}]}).steps


def test_pages_run_on_from_one_supplier_to_the_next(tmp_path):
    assortments, layout = catalogue_of(tmp_path, "sku;unit\nA;m\nB;kg\nC;m", "sku;x", "SKU;Unit;note\nD;m;Grün\nE;m;")

    def found(search="", offset=0, limit=9, **filters):
        page = finding.find_articles(assortments, search, filters, offset, limit)
        return "".join(each.key for each in finding.shown_articles(page, layout, layout.columns)), page.total

    assert [found(offset=2, limit=2), found(offset=1, limit=2, unit="m")] == [("CD", 5), ("CD", 4)]
    assert [found("GRÜN d"), found(note=""), found(offset=7)] == [("D", 1), ("ABCE", 4), ("", 5)]


def test_people_get_long_values_cut_and_programs_whole_or_not_at_all(tmp_path, monkeypatch):
    assortments, layout = catalogue_of(tmp_path, *[f"sku;text\nA;{'x' * 6000}"] * 2)
    page = finding.find_articles(assortments, "", {}, 0, 9)
    assert finding.shown_articles(page, layout, layout.columns)[1].values["text"] == "x" * 200 + "…"
    assert finding.whole_articles(page, layout.columns)[1][1] == ("A", "x" * 6000)
    monkeypatch.setattr(finding, "WHOLE_BYTES", 10_000)
    with pytest.raises(PageTooLarge):
        finding.whole_articles(page, layout.columns)


def test_fields_are_found_by_type_guard_and_name():
    columns = [
        "Nr",
        "Kennung",
        "GLN",
        "Hersteller-Artikelnummer",
        "Hersteller",
        "UVP",
        "Betrag",
        "Währung",
        "Geb",
        "stock",
    ]
    guards = [Guard(column=name, rise_percent=5) for name in ("stock", "betrag")] + [Guard(column="Geb")]
    layout = Layout.of(columns, ["nr"], typed(GLN="gtin", Kennung="gtin"), guards)
    assert (layout.gtin, layout.number, layout.manufacturer) == ("Kennung", "Hersteller-Artikelnummer", "Hersteller")
    assert (layout.key, layout.price, layout.terms) == (("Nr",), "Betrag", ("Währung", "Geb"))
    assert Layout.of(["list_price", "net_price", "rrp"], [], [], []).price == "net_price"


def offers(root, header, *rows):
    assortments, layout = catalogue_of(root, *(f"sku;{header}\nA;{row}" for row in rows))
    groups = offers_for(assortments, assortments[0], 0, layout).groups
    return [[(offer.article.assortment.supplier, offer.above_cheapest) for offer in group] for group in groups]


def test_only_prices_for_the_same_thing_are_ranked(tmp_path):
    rows = [
        "10;EUR;1;PCE",
        "9;eur;1.00;PCE",
        "1;USD;1;PCE",
        "2;EUR;100;PCE",
        "3;EUR;1;BOX",
        "0;EUR;1;PCE",
        "100;EUR;1;PCE",
    ]
    found = offers(tmp_path, "gtin;price;currency;price_unit;order_unit", *(f"96385074;{row}" for row in rows))
    assert found == [[(1, "0.0"), (0, "11.1"), (6, "1011.1"), (5, None)], [(2, "0.0")], [(3, "0.0")], [(4, "0.0")]]


def test_an_untyped_price_with_a_currency_in_it_is_not_ranked(tmp_path):
    assert offers(tmp_path, "gtin;price", "96385074;5,50 €", "96385074;4 USD") == [[(0, None), (1, None)]]


@pytest.mark.parametrize(
    ("own", "other", "is_same"),
    [
        ("96385074;;", "00000096385074;;", True),
        ("036000291452;;", "0036000291452;;", True),
        ("4006381333931;;", "14006381333931;;", False),
        ("0000000000000;;", "0000000000000;;", False),
        ("n/a;n/a;", "n/a;N/A;", False),
        (";5SY4 116-7;Volta", ";5sy41167;VOLTA", True),
        (";5SY4;Volta", ";5SY4;", True),
        (";5SY4;Volta", ";5SY4;Lumen", False),
        (";1.5;", ";15;", False),
    ],
)
def test_what_is_the_same_product(tmp_path, own, other, is_same):
    assert (sum(map(len, offers(tmp_path, "ean;mpn;manufacturer", own, other))) == 2) == is_same


def test_an_overlap_compares_the_most_offers_that_are_alike(tmp_path):
    rows = ["96385074;1;USD", "96385074;12;EUR", "96385074;8;EUR\nB;40170725;1;EUR", "40170725;1;CHF"]
    assortments, layout = catalogue_of(tmp_path, *(f"sku;gtin;price;currency\nA;{row}" for row in rows))
    (first, second), total = read_overlaps(assortments, layout, None, 0, 9)
    assert (first.first.values["price"], first.dearest.values["price"], first.percent) == ("8", "12", "50.0")
    assert (total, first.suppliers, first.not_compared, second.dearest) == (2, 3, 1, None)
    assert [read_overlaps(assortments, layout, 3, *page) for page in ((0, 9), (1, 9))] == [([second], 1), ([], 1)]


CODES = st.tuples(*map(st.sampled_from, (["", "96385074", "40170725"], ["", "P", "Q"], ["", "V", "L"])))


@seeded(40)
@given(st.lists(st.lists(CODES, max_size=3), min_size=1, max_size=3))
def test_the_overlaps_equal_a_plain_count(suppliers):
    articles = [(number, *codes) for number, own in enumerate(suppliers) for codes in own]
    by_gtin = [[a for a in articles if a[1] == gtin] for gtin in {a[1] for a in articles} - {""}]
    named = {a[2:] for a in articles if a[2] and (a[3] or not any(b[2] == a[2] and b[3] for b in articles))}
    by_number = [[a for a in articles if a[2] == number and a[3] in (maker, "")] for number, maker in named]
    products = by_gtin + [own for own in by_number if any(not a[1] or a[1] != b[1] for a, b in combinations(own, 2))]
    texts = ("\n".join(["sku;gtin;mpn;brand", *(f"{n};{';'.join(c)}" for n, c in enumerate(own))]) for own in suppliers)
    with tempfile.TemporaryDirectory() as root:
        found, _ = read_overlaps(*catalogue_of(root, *texts), None, 0, 99)
    expected = [count for own in products if (count := len({a[0] for a in own})) > 1]
    assert sorted(each.suppliers for each in found) == sorted(expected)


def test_each_field_is_followed_back_to_what_was_supplied():
    sources = {"sku": "Nr", "title": "{Marke} {Name}", "list": "Preis", "group": "RG", "currency": "'EUR'"}
    steps = [
        {"type": "mapping", "fields": [{"name": name, "from": source} for name, source in sources.items()]},
        {"type": "lookup", "list": "discounts", "on": {"group": "code"}, "take": ["percent"]},
        {"type": "compute", "fields": [{"name": "net", "expression": "list * percent"}]},
        {"type": "mapping", "keep_unmapped": True, "fields": [{"name": "Price", "from": "net"}]},
    ]
    plan = Plan.parse({"steps": steps, "articles": {"key": ["sku"], "own_steps": 3}})
    known = derivations(plan, ["sku", "title (Marke)", "title (Name)", "list", "group"])
    assert [(known[name].kind, *known[name].inputs) for name in ("sku", "title", "currency", "percent", "price")] == [
        ("supplied", "sku"),
        ("combined", "title (Marke)", "title (Name)"),
        ("fixed",),
        ("looked_up", "group"),
        ("computed", "list", "group"),
    ]


def exported(parts, only_changes=False, **params):
    export = Export(parts, columns_of([part.live for part in parts]), ["sku"], only_changes)
    output, target = Output.model_validate({"name": "out", "file_type": "csv", "params": params}), io.BytesIO()
    write_export(export, output, target, lambda fraction: None)
    return target.getvalue().decode().splitlines()


def test_an_output_that_lists_its_columns_still_tells_suppliers_and_removals(tmp_path):
    old, live = (stored(tmp_path, 1, f"sku;Supplier;mode\n{rows}") for rows in ("A;7;new\nB;7;new", "A;8;new"))
    columns = [{"name": "Nr", "from": "sku"}, {"name": "Supplier"}]
    found = exported([Part(live, [old, live])], True, columns=columns)
    assert found == ["Nr,Supplier,supplier (2),mode", "A,8,S1,update", "B,7,S1,delete"]


def test_an_output_that_cannot_be_written_says_why(tmp_path):
    parts = [Part(stored(tmp_path, 1, "sku;size\nŁ;1.5"))]
    with pytest.raises(Refusal, match=r'"size" has values with a point.*Give the field a type'):
        exported(parts, decimal_separator=",")
    with pytest.raises(Refusal, match='cannot hold the character "Ł"'):
        exported(parts, encoding="cp1252")


@seeded(40)
@given(st.lists(st.dictionaries(st.sampled_from("ABC"), st.sampled_from("12")), min_size=1, max_size=4), st.booleans())
def test_the_changes_turn_any_version_since_then_into_the_live_one(states, was_empty):
    with tempfile.TemporaryDirectory() as root:
        versions = [stored(root, 1, "\n".join(["sku;v", *map(";".join, state.items())])) for state in states]
        rows = [line.split(",")[1:] for line in exported([Part(versions[-1], versions, was_empty)], True)[1:]]
    live, states = states[-1], [{}] * was_empty + states
    for state in states:
        applied = state | {sku: None if mode == "delete" else value for sku, value, mode in rows}
        assert {sku: value for sku, value in applied.items() if value} == live
    assert sorted(row[0] for row in rows) == [sku for sku in "ABC" if len({state.get(sku) for state in states}) > 1]
    assert {sku for sku, _, mode in rows if mode == "new"} == live.keys() - states[0].keys()
