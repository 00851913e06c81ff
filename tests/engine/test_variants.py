"""The variants step, in a file and against a supplier's live articles."""

from tests.engine.helpers import convert, records, rejected
from tests.engine.test_articles import Supplier
from transformations import Plan

STEP = {"type": "variants", "name": "parent", "by": ["model"], "axes": ["size"], "shared": ["brand"]}
HEADER = "sku,model,size,brand\n"


def test_later_rows_that_contradict_their_product_are_rejected():
    result = convert(HEADER + "1,T,S,\n2,T,M,Acme\n3,T,L,Volta\n4,T,L,Acme\n5,T,m,\n6,,S,A\n7,,S,B\n", steps=[STEP])
    assert {row["sku"]: row["parent"] for row in records(result)} == {"1": "T", "2": "T", "4": "T", "6": "", "7": ""}
    assert rejected(result) == {
        4: 'Column "brand": "Volta" differs from "Acme", which the product "T" has in row 3.',
        6: 'The product "T" has the same "size" ("m") in row 3 already.',
    }


def test_two_products_never_share_a_code():
    step = {"type": "variants", "name": "parent", "by": ["a", "b"]}
    result = convert("a,b\nA-B,C\nA,B-C\nA,\n", steps=[step])
    assert [row["parent"] for row in records(result)] == ["A-B-C", ""] and list(rejected(result)) == [3]


def supplier_with(*later):
    supplier = Supplier(own=(), shared=(STEP, *later), guards=[])
    supplier.deliver(HEADER + "1,T,S,Acme\n2,T,M,Acme\n3,U,S,Volta\n")
    return supplier


def test_an_update_is_compared_with_the_live_variants():
    supplier = supplier_with()
    made = supplier.update(HEADER + "4,T,M,Acme\n5,T,L,Volta\n6,T,XL,Acme\n3,U,S,Other\n")
    assert rejected(made.result) == {
        2: 'The product "T" has the same "size" ("M") in its article "2".',
        3: 'Column "brand": "Volta" differs from "Acme", which the product "T" has in its article "1".',
    }
    assert list(supplier.live) == ["1", "2", "3", "6"]


def test_an_update_may_swap_variants_and_reuse_a_deleted_one():
    supplier = supplier_with()
    assert not rejected(supplier.update("sku,size\n1,M\n2,S\n").result)
    assert not rejected(supplier.update("sku,model,size,brand,mode\n4,T,M,Acme,\n1,,,,delete\n").result)
    assert list(supplier.live) == ["2", "3", "4"]


def test_a_newcomer_does_not_take_a_live_variants_place():
    """The rejected article would stay live, so the product would have that variant twice."""
    supplier = supplier_with()
    assert list(rejected(supplier.deliver(HEADER + "9,T,S,Acme\n1,T,S,Acme\n").result)) == [2]
    assert list(supplier.live) == ["1"]


def test_later_steps_may_rename_and_respell_the_columns():
    size = {"name": "Größe", "from": "size", "transformations": [{"name": "pad", "fill": "_", "length": 3}]}
    supplier = supplier_with({"type": "mapping", "fields": [{"name": "sku"}, size, {"name": "p", "from": "parent"}]})
    assert list(rejected(supplier.update(HEADER + "4,T,M,Acme\n5,T,L,Acme\n").result)) == [2]


def test_a_shop_takes_its_variants_from_the_step():
    columns = [{"name": "SKU", "from": "sku"}]
    output = {"name": "shop", "file_type": "csv", "params": {"columns": columns, "shop": {"system": "woocommerce"}}}
    shop = Plan.parse({"steps": [STEP], "outputs": [output]}).outputs[0].params.shop
    assert (shop.parent, [axis.name for axis in shop.axes]) == ("parent", ["size"])
