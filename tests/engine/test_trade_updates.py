"""A standard's catalogue and its updates, delivered one after the other to a supplier."""

from tests.engine.test_articles import Supplier, as_rows
from tests.engine.trade_files import (
    article,
    assigned,
    bmecat,
    datanorm,
    features,
    group,
    period,
    price,
    product,
    tags,
    variants,
)
from transformations import InputFile
from transformations.catalogue.delivering import deliver


def deliveries(*columns):
    """The mapping takes neither the price quantity nor the groups' ids, on which updates depend."""
    mapping = {
        "type": "mapping",
        "fields": [{"name": name, "from": name, "needs_values": name != "Length"} for name in columns],
    }
    supplier = Supplier(own=[mapping], shared=[], guards=[])

    def send(content):
        def make(plan, stamp, context, folder):
            (folder / "file").write_bytes(content.encode() if isinstance(content, str) else content)
            return deliver([InputFile(folder / "file")], plan, supplier.version, stamp, context)

        supplier._next(make)
        return sorted(map(tuple, as_rows(supplier.version.live)))

    return send


def test_a_bmecat_catalogue_and_its_updates():
    send, per_100 = deliveries("sku", "title", "price", "category", "Length"), tags(PRICE_QUANTITY=100)
    length, colours = features(tags(FNAME="Length", FVALUE=2)), features(variants("Colour", 1, red="r", blue="b"))
    cable = product("A", length, tags(PRODUCT_ORDER_DETAILS=per_100), period(price(50)), title="Cable")
    groups = [group(1, "Cables"), group(2, "Lamps"), assigned("A", 1), assigned("B", 2), assigned("C", 2)]
    send(bmecat(cable, product("B", colours, period(price(9))), product("C", length, period(price(1))), *groups))

    prices = [product(sku, period(price(amount)), title="") for sku, amount in (("A", 60), ("B", 8), ("Z", 1))]
    assert send(bmecat(*prices, transaction="T_UPDATE_PRICES")) == [
        ("A", "Cable", "0.6", "Cables", "2"),
        ("Bb", "Lamp", "8", "Lamps", ""),
        ("Br", "Lamp", "8", "Lamps", ""),
        ("C", "Lamp", "1", "Lamps", "2"),
    ]
    red = product("B", features(variants("Colour", 1, red="r")), period(price(7)), mode="update")
    changes = [product("A", period(price(3)), mode="update"), red, assigned("C", 2, "delete"), assigned("C", 1)]
    assert send(bmecat(*changes, transaction="T_UPDATE_PRODUCTS")) == [
        ("A", "Lamp", "3", "Cables", ""),
        ("Br", "Lamp", "7", "Lamps", ""),
        ("C", "Lamp", "1", "Cables", "2"),
    ]
    send(bmecat(prices[0], transaction="T_UPDATE_PRICES"))
    assert send(bmecat(product("B", mode="delete", title=""), transaction="T_UPDATE_PRODUCTS")) == [
        ("A", "Lamp", "60", "Cables", ""),
        ("C", "Lamp", "1", "Cables", "2"),
    ]


def test_a_datanorm_catalogue_and_its_changes():
    send = deliveries("sku", "title", "price", "net_price", "category")
    cable = article("1", "5000", title="Kabel", unit="2", group="R", main="10")
    send(datanorm(cable, article("2"), article("3"), "R;;R;1;5000;;;", "S;;10;Elektro;;;"))
    assert send(datanorm("P;A;1;1;6000;;;;;;;9;1;100;;;;;;;"))[0] == ("1", "Kabel", "0.6", "0.3", "Elektro")
    changes = ["A;A;1;;Leitung;;;;;;;;;", "A;L;2;", article("4", group="R", main="10"), "P;A;3;1;1100;;;;;;;"]
    assert send(datanorm(*changes)) == [
        ("1", "Leitung", "0.6", "0.3", "Elektro"),
        ("3", "Rohr", "11", "", ""),
        ("4", "Rohr", "10", "5", "Elektro"),
    ]
    assert send(datanorm("P;A;1;1;7000;;;;;;;"))[0] == ("1", "Leitung", "0.7", "0.35", "Elektro")


def test_a_changed_long_text_keeps_the_dimension_text():
    send = deliveries("sku", "description")
    send(datanorm(article("1", text="T1"), "T;N;T1;;1;;Alt;;;;", "D;N;1;1;F;;3x1,5;;;;;", article("2")))
    assert send(datanorm("A;A;1;;;;;;;;;;T1;", "T;A;T1;;1;;Neu;;;;"))[0] == ("1", "Neu\n3x1,5")
    assert send(datanorm("D;A;1;1;F;;5x1,5;;;;;", "D;N;2;1;F;;DN 20;;;;;")) == [("1", "Neu\n3x1,5"), ("2", "DN 20")]
