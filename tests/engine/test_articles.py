"""A supplier's deliveries, updates, guards and approvals, from one version of its articles to the next."""

import tempfile
from decimal import Decimal
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.engine.columns import seeded, table_of
from tests.engine.helpers import notices, rejected
from transformations import InputFile, Plan, Refusal
from transformations.catalogue.delivering import deliver, rework
from transformations.catalogue.settling import Stamp
from transformations.catalogue.version import ArticleVersion
from transformations.pipeline import context_for
from transformations.table import arrays
from transformations.table.reference import Reference

MAPPING = {
    "type": "mapping",
    "fields": [
        {"name": "sku", "from": "Nr"},
        {"name": "price", "from": "Preis", "transformations": [{"name": "multiply", "factor": 2}]},
        {"name": "stock", "from": "Bestand"},
    ],
}
LAYOUT = {
    "type": "normalization",
    "fields": [
        {"name": "sku", "transformations": [{"name": "pad", "fill": "0", "length": 3}]},
        {"name": "price", "type": "number"},
        {"name": "stock", "type": "integer"},
    ],
}
GUARDS = [{"column": "price", "rise_percent": 10, "fall_percent": 30}]
HEADER = "Nr;Preis;Bestand\n"


def as_rows(table):
    return [list(row.values()) for row in table.to_arrow().to_pylist()]


class Supplier:
    """Each version goes through its files, as it does between jobs."""

    def __init__(self, own=(MAPPING,), shared=(LAYOUT,), guards=GUARDS, key=("sku",), **lists):
        self.key = list(key)
        self.own, self.shared, self.guards, self.lists = list(own), list(shared), guards, lists
        self.version, self.jobs = ArticleVersion(), 0

    def _next(self, make, mode="replace", **plan):
        articles = {"key": self.key, "guards": self.guards, "mode": mode, "own_steps": len(self.own)}
        plan = Plan.parse({"steps": self.own + self.shared, "articles": articles, **plan})
        self.jobs += 1
        references = {name: Reference.of(table_of(**columns)) for name, columns in self.lists.items()}
        with tempfile.TemporaryDirectory() as name:
            folder, stamp = Path(name), Stamp(str(self.jobs), f"day {self.jobs}")
            made = make(plan, stamp, context_for(plan, references, None, None), folder)
            self.changes = made.version.save(self.version, self.key, folder)
            self.version = ArticleVersion.load(lambda table: (folder / f"{table}.parquet").open("rb"))
        return made

    def deliver(self, content, mode="replace", **plan):
        def make(plan, stamp, context, folder):
            (folder / "file").write_text(content)
            return deliver([InputFile(folder / "file")], plan, self.version, stamp, context)

        return self._next(make, mode, **plan)

    def update(self, content):
        return self.deliver(content, "upsert")

    def rework(self, approved=None):
        return self._next(lambda plan, stamp, context, _: rework(plan, self.version, stamp, context, approved))

    def approve(self, *skus):
        waiting = self.version.waiting.to_arrow().to_pylist()
        return self.rework(arrays.texts([row["decision"] for row in waiting if row["key"] in skus]))

    @property
    def live(self):
        return {row[0]: row[1:] for row in as_rows(self.version.live)}

    def waiting(self, *names):
        return [[row[name] for name in names] for row in self.version.waiting.to_arrow().to_pylist()]


@pytest.fixture
def supplier():
    made = Supplier()
    made.deliver(HEADER + "1;1.500;7\n2;2,50;8\n3;5;9\n")
    return made


def test_an_update_changes_only_what_it_has_and_nothing_is_transformed_twice(supplier):
    supplier.update("Nr,Bestand\n001,70\n")
    assert supplier.live == {"001": ["3000", "70"], "002": ["5", "8"], "003": ["10", "9"]}
    supplier.update("Nr,Preis,mode\n2,2.6,\n3,,Delete\n4,1,\n")
    assert supplier.live == {"001": ["3000", "70"], "002": ["5.2", "8"], "004": ["2", ""]}
    assert (supplier.changes.added, supplier.changes.changed, supplier.changes.removed) == (1, 1, 1)
    sources = supplier.version.supplied.to_arrow().to_pylist()
    assert [(row["@price"], row["@stock"]) for row in sources if row["#"] == "001"] == [
        ("1\x1f\x1f2\x1fPreis", "2\x1f\x1f2\x1fBestand")
    ]


def test_a_format_can_mark_its_files_as_updates(supplier):
    stock = {
        "name": "stock",
        "file_type": "csv",
        "params": {"columns": [{"name": "Nr"}, {"name": "Bestand"}], "is_update": True},
    }
    assert supplier.deliver("Nr;Bestand\n2;0\n", formats=[stock]).is_update
    assert supplier.live == {"001": ["3000", "7"], "002": ["5", "0"], "003": ["10", "9"]}


@pytest.mark.parametrize("content", ["Nr;Preis neu;Bestand\n1;1;1\n", "Nr;Cost\n1;1\n", "Preis;Bestand\n1;1\n"])
def test_an_update_with_a_renamed_column_or_no_key_is_refused(supplier, content):
    with pytest.raises(Refusal):
        supplier.update(content)


@pytest.mark.parametrize("row", ["2;ask;8", "2;2,50;8;surplus", '2;"2,50;8', "2;2,50;8\n2;2,60;8"])
def test_a_rejected_row_neither_removes_nor_changes_its_article(supplier, row):
    made = supplier.deliver(HEADER + f"1;1.500,0;1\n{row}\n")
    assert rejected(made.result)
    assert supplier.live == {"001": ["3000", "1"], "002": ["5", "8"]}
    supplier.update("Nr;Bestand\n2;3\n")
    assert supplier.live["002"] == ["5", "3"]


def test_a_row_dropped_in_review_keeps_its_article(supplier):
    supplier.deliver(HEADER + "1;1500;3\n2;ask;8\n", corrections={"dropped": [1]})
    assert list(supplier.live) == ["001", "002"]


def test_a_guard_holds_its_row_alone_and_other_updates_pass_it_by(supplier):
    supplier.deliver(HEADER + "1;1650;1\n2;250;1\n3;;1\n")
    assert supplier.live == {"001": ["3300", "1"], "002": ["5", "8"], "003": ["10", "9"]}
    held = [["002", "5", "500", "9900.0", "2", "3"], ["003", "10", "", "", "2", "4"]]
    assert supplier.waiting("key", "old", "new", "percent", "job", "row") == held
    supplier.update("Nr;Bestand\n2;44\n")
    assert (supplier.live["002"], supplier.waiting("key", "old", "new", "percent", "job", "row")) == (["5", "44"], held)
    supplier.approve("002")
    assert (supplier.live["002"], supplier.waiting("key")) == (["500", "44"], [["003"]])
    points = [row[2:4] for row in as_rows(supplier.version.history) if row[0] == "002"]
    assert points == [["5", "day 1"], ["500", "day 4"]]


@pytest.mark.parametrize(
    ("guard", "old", "new", "trips"),
    [
        ({"rise_percent": 10}, "0.1", "0.11", False),
        ({"rise_percent": 10}, "0.1", "0.1101", True),
        ({"rise_percent": 10}, "5", "0.01", False),
        ({"rise_percent": 10}, "5", "0", True),
        ({"rise_percent": 10}, "0", "1", True),
        ({"rise_percent": 10}, "", "1", False),
        ({"fall_percent": 30}, "10", "7", False),
        ({"fall_percent": 30}, "10", "ask", True),
        ({"fall_percent": 30}, "4,95", "4.95", False),
        ({}, "PCE", "SET", True),
        ({}, "01", "1", True),
    ],
)
def test_what_trips_a_guard(guard, old, new, trips):
    supplier = Supplier([], [], [{"column": "V", **guard}])
    supplier.deliver(f"sku;v\nA;{old}\n"), supplier.deliver(f"sku;v\nA;{new}\n")
    assert (supplier.live["A"], bool(len(supplier.version.waiting))) == ([old if trips else new], trips)


def test_what_is_computed_is_computed_again():
    own = [
        {
            "type": "mapping",
            "fields": [
                {"name": "sku"},
                {"name": "title", "from": "{brand} {label}"},
                {"name": "list"},
                {"name": "group"},
            ],
        },
        {"type": "lookup", "list": "discounts", "on": {"group": "code"}, "take": ["percent"]},
        {
            "type": "compute",
            "fields": [{"name": "price", "expression": "list * (100 - percent) / 100"}],
            "drop": ["list", "group", "percent"],
        },
    ]
    supplier = Supplier(own, [], discounts={"code": ["R1"], "percent": ["40"]})
    supplier.deliver("sku;brand;label;list;group\nA;Volta;Plug;1.000;R1\nB;Volta;Lamp;2,5;R1\n")
    supplier.update("sku,label\nA,Socket\n")
    supplier.update("sku,list\nB,2.6\n")
    assert supplier.live == {"A": ["Volta Socket", "600"], "B": ["Volta Lamp", "1.56"]}
    supplier.lists["discounts"]["percent"] = ["50"]
    supplier.rework()
    assert supplier.live == {"A": ["Volta Socket", "500"], "B": ["Volta Lamp", "1.3"]}


def test_a_stored_date_keeps_its_order():
    supplier = Supplier([], [{"type": "normalization", "fields": [{"name": "from", "type": "date"}]}], [])
    supplier.deliver("sku;from;note\nA;04/03/2027;\nB;12/31/2027;\n")
    supplier.update("sku;note\nA;31/01/2027\n")
    assert supplier.live["A"][0] == "2027-04-03"


def test_a_filtered_article_comes_back_whole():
    supplier = Supplier(shared=[LAYOUT, {"type": "filter", "keep": "stock > 0"}])
    supplier.deliver(HEADER + "1;3;0\n2;4;1\n")
    supplier.update("Nr;Bestand\n1;5\n2;0\n")
    assert supplier.live == {"001": ["6", "5"]}


def test_an_update_after_a_renamed_field_waits_for_a_whole_delivery(supplier):
    supplier.own = [{**MAPPING, "fields": [*MAPPING["fields"][::2], {"name": "cost", "from": "Preis"}]}]
    supplier.shared = []
    with pytest.raises(Refusal, match="Run that delivery again"):
        supplier.update("Nr;Bestand\n1;5\n")


def test_an_update_names_the_columns_that_it_has_in_vain(supplier):
    assert "Lagerort" in notices(supplier.update("Nr;Bestand;Lagerort\n1;5;A\n").result)["update_leaves_out"].message


MAPPED_BY = {"supplier": {}, "project": {"own": [], "shared": [MAPPING, LAYOUT]}}


@pytest.mark.parametrize("steps", [*MAPPED_BY.values(), {"own": [], "shared": [], "key": ["Nr"], "guards": []}])
@pytest.mark.parametrize("name", ["Preis netto", "EK"])
def test_an_update_cannot_rename_its_price_unnoticed(steps, name):
    supplier = Supplier(**steps)
    supplier.deliver(HEADER + "1;5;7\n")
    with pytest.raises(Refusal, match='needs column "Preis"'):
        supplier.update(f"Nr;{name};Bestand\n1;6;8\n")
    supplier.update("Nr;Bestand;Preiseinheit\n1;9;1\n")
    assert [row[1] for row in supplier.live.values()] == ["9"]


def test_an_update_under_an_alias_of_the_projects_mapping_replaces_the_value():
    fields = [{"name": "sku", "from": "Nr"}, {"name": "price", "from": "Preis", "aliases": ["Price"]}]
    supplier = Supplier([], [{"type": "mapping", "fields": fields}], [])
    supplier.deliver("Nr;Preis\n1;5\n2;7\n")
    supplier.update("Nr;Price\n1;6\n")
    supplier.rework()
    assert supplier.live == {"1": ["6"], "2": ["7"]}


def test_a_mapping_that_only_gives_an_alias_lets_an_update_leave_that_column_out():
    supplier = Supplier([{"type": "mapping", "keep_unmapped": True, "fields": [{"name": "price", "aliases": ["net"]}]}])
    supplier.deliver("sku;net;stock\n1;5;7\n")
    supplier.update("sku;stock\n1;8\n")
    assert supplier.version.live.to_arrow().to_pylist() == [{"sku": "001", "price": "5", "stock": "8"}]


@pytest.mark.parametrize("steps", MAPPED_BY.values())
def test_an_update_without_a_part_of_the_key_is_refused(steps):
    supplier = Supplier(**steps, key=["sku", "stock"])
    supplier.deliver(HEADER + "1;5;7\n2;5;\n")
    with pytest.raises(Refusal, match='"stock"'):
        supplier.update("Nr;Preis\n1;5\n")
    supplier.update(HEADER + "2;5,1;\n")
    assert supplier.live["002"] == ["10.2", ""]


def test_a_unique_value_of_an_update_is_unique_among_the_live_articles():
    supplier = Supplier([], [{"type": "normalization", "fields": [{"name": "ean", "rules": [{"name": "unique"}]}]}], [])
    supplier.deliver("sku;ean\nA;1\nB;2\nC;3\nD;4\n")
    made = supplier.update("sku;ean;mode\nN;1;\nB;5;\nO;2;\nC;;delete\nP;3;\nD;4;\n")
    assert len(rejected(made.result)) == 1
    assert supplier.live == {sku: [ean, ""] for sku, ean in zip("ABDOP", "15423", strict=True)}


def listing(*names, **params):
    return {"name": "-".join(names), "file_type": "csv", "params": {"columns": [{"name": n} for n in names], **params}}


@pytest.mark.parametrize("steps", MAPPED_BY.values())
def test_a_price_list_with_a_renamed_price_does_not_pass_for_a_stock_file(steps):
    supplier, formats = Supplier(**steps), [listing("Nr", "Preis", "Bestand"), listing("Nr", "Bestand", is_update=True)]
    supplier.deliver(HEADER + "1;5;7\n", formats=formats)
    with pytest.raises(Refusal, match='needs column "Preis"'):
        supplier.deliver("Nr;Preis neu;Bestand\n1;6;8\n", formats=formats)
    supplier.deliver("Nr;Bestand;Lagerort\n1;9;A\n", formats=formats)
    assert supplier.live == {"001": ["10", "9"]}


def test_a_stock_file_adds_no_article(supplier):
    made = supplier.deliver("Nr;Bestand\n1;5\n9;6\n", formats=[listing("Nr", "Bestand", is_update=True)])
    assert (len(rejected(made.result)), made.unattributed_rows) == (1, 0)
    assert supplier.live == {"001": ["3000", "5"], "002": ["5", "8"], "003": ["10", "9"]}


def test_a_deletion_counts_although_the_format_does_not_list_the_mode(supplier):
    supplier.deliver("Nr;Bestand;mode\n1;5;delete\n2;6;\n", formats=[listing("Nr", "Bestand", is_update=True)])
    assert supplier.live == {"002": ["5", "6"], "003": ["10", "9"]}


@pytest.mark.parametrize("owner", ["own", "shared"])
def test_steps_can_make_the_mode(owner):
    mode = {"name": "mode", "from": "Kz", "transformations": [{"name": "map_values", "values": {"L": "delete"}}]}
    steps = {"own": [], "shared": [], owner: [{**MAPPING, "fields": [*MAPPING["fields"], mode]}]}
    supplier = Supplier(**steps)
    supplier.deliver("Nr;Preis;Bestand;Kz\n1;5;7;N\n2;5;7;N\n")
    supplier.update("Nr;Kz\n1;L\n")
    assert list(supplier.live) == ["2"]


def test_a_price_that_turns_negative_trips_a_guard_on_rises(supplier):
    supplier.guards = [{"column": "price", "rise_percent": 10}]
    supplier.update("Nr;Preis\n2;-2,50\n3;1\n")
    assert supplier.waiting("key", "new") == [["002", "-5"]]


ROWS = st.dictionaries(
    st.sampled_from("123"), st.tuples(st.sampled_from(["10", "11", "30", "x"]), st.sampled_from("12")), min_size=1
)
ACTIONS = st.tuples(st.sampled_from(["whole", "prices", "stock", "delete", "approve", "recompute"]), ROWS)


@seeded(40)
@given(st.lists(ACTIONS, max_size=7))
def test_any_sequence_equals_a_dictionary_model(actions):
    supplier, latest, live = Supplier(), {}, {}

    def passes(key, price):
        return key not in live or Decimal("0.7") <= Decimal(price) / Decimal(live[key][0]) <= Decimal("1.1")

    def take(key, price=None, stock=None):
        if price != "x":
            latest[key] = (price or latest[key][0], stock or latest[key][1])
            if passes(key, latest[key][0]):
                live[key] = latest[key]
            elif price is None:
                live[key] = (live[key][0], stock)

    for action, rows in [("whole", {"1": ("10", "1")}), *actions]:
        known = {key: row for key, row in rows.items() if key in latest}
        if action == "whole":
            supplier.deliver(HEADER + "".join(f"{key};{price};{stock}\n" for key, (price, stock) in rows.items()))
            for key in latest.keys() - rows.keys():
                del latest[key], live[key]
            for key, row in rows.items():
                take(key, *row)
        elif action in ("prices", "stock") and known:
            n = action == "stock"
            supplier.update(f"Nr;{('Preis', 'Bestand')[n]}\n" + "".join(f"{k};{row[n]}\n" for k, row in known.items()))
            for key, row in known.items():
                take(key, *((None, row[1]) if n else (row[0], None)))
        elif action == "delete":
            supplier.update("Nr;mode\n" + "".join(f"{key};delete\n" for key in rows))
            for key in known:
                del latest[key], live[key]
        elif action == "approve":
            supplier.approve(*(f"00{key}" for key in rows))
            live |= {key: latest[key] for key in known}
        elif action == "recompute":
            supplier.rework()
        assert supplier.live == {f"00{key}": [str(int(price) * 2), stock] for key, (price, stock) in live.items()}
        assert sorted(supplier.waiting("key")) == [
            [f"00{key}"] for key in sorted(live) if live[key][0] != latest[key][0]
        ]
