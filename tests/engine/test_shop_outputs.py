"""Files for Shopify, WooCommerce and Akeneo."""

import csv
import io
import random

import pytest

from tests.engine.helpers import convert
from tests.engine.test_catalogue import stored
from transformations import ConfigError, Refusal
from transformations.catalogue.exporting import Export, Part, write_export
from transformations.plan import Output
from transformations.suggest.shop_fields import COLUMNS, ProjectFields
from transformations.writers.output import write_output

HEADER = "sku;model;title;price;colour;size;images;more;category\n"
FILE = HEADER + (
    "T-1;Tee 1;Shirt;9,90;red;S;https://x.test/a.jpg|https://x.test/b,1.jpg;;Tops\n"
    "007;;Mug;4;;;;https://x.test/m.jpg;Cups, mugs|Gifts\n"
    "T-2;Tee 1;;10,90;red;1,5 m;https://x.test/a.jpg;https://x.test/c.jpg;Tops\n"
    "C-1;Cap;Cap;5;;M;;;\n"
)
AXES = [{"name": "Colour", "from": "colour"}, {"name": "Size", "from": "size"}]
LAYOUT = {"parent": "model", "axes": AXES, "pictures": ["images", "more"]}
NAMES = {
    "shopify": {"Variant SKU": "sku", "Title": "title", "Variant Price": "price"},
    "woocommerce": {"SKU": "sku", "Name": "title", "Regular price": "price", "Categories": "category"},
    "akeneo": {"sku": "sku", "price-EUR": "price"},
    "akeneo_models": {"name": "title"},
}
PRICE = {"type": "normalization", "fields": [{"name": "price", "type": "number", "decimal_separator": ","}]}


def output(system, **layout):
    if system.startswith("akeneo"):
        layout = {"picture_attributes": ["front", "back", "side"], "family": "wear", **layout}
    columns = [{"name": name, "from": source} for name, source in NAMES[system].items()]
    return Output(
        name="shop", file_type="csv", params={"columns": columns, "shop": {"system": system, **LAYOUT, **layout}}
    )


def written(system, content=FILE, steps=(PRICE,), table=None, **layout):
    table = convert(content, steps=steps).table if table is None else table
    write_output(table, output(system, **layout), target := io.BytesIO())
    return list(csv.DictReader(io.StringIO(target.getvalue().decode().replace("https://x.test/", ""))))


def shown(rows, *names):
    return ["~".join(row[name] for name in names) for row in rows]


def test_shopify():
    rows = written("shopify")
    assert shown(rows, "Handle", "Title", "Variant SKU", "Variant Price") == [
        *("tee-1~Shirt~T-1~9.9", "tee-1~~T-2~10.9", "tee-1~~~", "tee-1~~~"),
        *("007~Mug~007~4", "cap~Cap~C-1~5"),
    ]
    assert shown(rows, "Option1 Name", "Option1 Value", "Option2 Name", "Option2 Value") == [
        *("Colour~red~Size~S", "~red~~1,5 m", "~~~", "~~~", "Title~Default Title~~", "Size~M~~"),
    ]
    assert shown(rows, "Image Src", "Image Position", "Variant Image") == [
        *("a.jpg~1~a.jpg", "~~a.jpg", "b,1.jpg~2~", "c.jpg~3~", "m.jpg~1~", "~~"),
    ]


def test_woocommerce():
    rows = written("woocommerce")
    assert shown(rows, "Type", "SKU", "Parent", "Name", "Regular price", "Categories") == [
        *("variable~Tee 1~~Shirt~~Tops", "variation~T-1~Tee 1~Shirt~9.9~", "variation~T-2~Tee 1~Shirt~10.9~"),
        *(r"simple~007~~Mug~4~Cups\, mugs, Gifts", "variable~Cap~~Cap~~", "variation~C-1~Cap~Cap~5~"),
    ]
    assert shown(rows, "Attribute 1 value(s)", "Attribute 2 name", "Attribute 2 value(s)", "Images")[:4] == [
        *(r"red~Size~S, 1\,5 m~a.jpg, b\,1.jpg, c.jpg", "red~Size~S~a.jpg", r"red~Size~1\,5 m~a.jpg", "~~~m.jpg"),
    ]


def test_akeneo():
    assert shown(written("akeneo"), "sku", "family", "parent", "price-EUR", "Size", "front", "back") == [
        *("T-1~wear~Tee 1~9.9~S~a.jpg~b,1.jpg", "007~wear~~4~~m.jpg~"),
        *("T-2~wear~Tee 1~10.9~1,5 m~a.jpg~c.jpg", "C-1~wear~Cap~5~M~~"),
    ]
    models = shown(written("akeneo_models"), "code", "family_variant", "name", "side")
    assert models == ["Tee 1~wear~Shirt~c.jpg", "Cap~wear~Cap~"]


@pytest.mark.parametrize("system", NAMES)
def test_no_rows_and_no_variants(system):
    table = convert(FILE, steps=[PRICE]).table
    assert written(system, table=table.slice(0, 0)) == []
    if system != "akeneo_models":
        assert len(written(system, table=table.slice(0, 2), parent=None, axes=[], pictures=[])) == 2


@pytest.mark.parametrize(
    ("system", "row", "says"),
    [
        ("shopify", "t-1;;Twin;1;;;;;", 'Several articles have the code "t-1"'),
        ("shopify", ";;Nameless;1;;;;;", '"Variant SKU" is empty in row 6'),
        ("shopify", "X;;;1;;;;;", 'no value for "Title"'),
        ("shopify", "Tee/1;;Other;1;;;;;", 'address "tee-1"'),
        ("shopify", "X;;Screw;0,175;;;;;", "keeps 2 decimals"),
        ("shopify", "X;;Screw;1;;;x.jpg;;", "needs a web address"),
        ("shopify", "T-3;Tee 1;Blue shirt;1;blue;S;;;", 'differ in "Title"'),
        ("woocommerce", "T-3;Tee 1;Shirt;1;RED;S;;;", "differs in no axis"),
        ("woocommerce", "T-3;Tee 1;Shirt;1;;XL;;;", 'no value for "Colour"'),
        ("woocommerce", "Cap;;Cap;1;;;;;", "also an article's"),
        ("akeneo", "X;;Set;1;;;a|b|c;d;", "more pictures than the 3"),
    ],
)
def test_what_the_importer_would_lose_is_an_error(system, row, says):
    with pytest.raises(Refusal, match=says):
        written(system, FILE + row + "\n")


@pytest.mark.parametrize("price", ["9,90", "1.299", "5 EUR"])
@pytest.mark.parametrize("system", ["shopify", "woocommerce", "akeneo"])
def test_a_price_without_a_type_must_be_plain(system, price):
    with pytest.raises(Refusal, match="could misread"):
        written(system, f"{HEADER}X;;Screw;{price};;;;;\n", steps=[])


def test_a_fourth_axis_and_a_deletion_are_errors():
    with pytest.raises(Refusal, match="more axes than the 3"):
        written("shopify", axes=[*AXES, {"name": "sku"}, {"name": "price"}])
    with pytest.raises(Refusal, match="is a deletion"):
        written("woocommerce", HEADER.replace("\n", ";mode\n") + "X;;Old;1;;;;;;delete\n")


@pytest.mark.parametrize(
    "params",
    [
        {"shop": {"system": "shopify"}, "columns": [{"name": "Title"}]},
        {"shop": {"system": "woocommerce"}, "columns": [{"name": "SKU"}, {"name": "Parent"}]},
        {"shop": {"system": "woocommerce"}, "columns": [{"name": "SKU"}], "decimal_separator": ","},
        {"shop": {"system": "woocommerce", "parent": "model"}, "columns": [{"name": "SKU"}]},
        {"shop": {"system": "akeneo", "pictures": ["images"]}, "columns": [{"name": "sku"}]},
    ],
)
def test_layouts_that_no_importer_takes_are_refused(params):
    with pytest.raises(ConfigError):
        convert(FILE, outputs=[{"name": "shop", "file_type": "csv", "params": params}])


@pytest.mark.parametrize("seed", range(10))
def test_every_article_and_picture_arrives_under_its_product(seed):
    chance = random.Random(seed)
    articles = {
        f"s{n}": (chance.choice(["", "a", "b", "c"]), chance.sample("pqrst", chance.randrange(4))) for n in range(12)
    }
    lines = (
        f"{sku};{model};Thing;1;;{sku if model else ''};{'|'.join(f'https://x.test/{p}' for p in pictures)};;\n"
        for sku, (model, pictures) in articles.items()
    )
    content = HEADER + "".join(lines)
    products = {sku: model or sku for sku, (model, _) in articles.items()}
    pictures = {(products[sku], picture) for sku, (_, own) in articles.items() for picture in own}
    rows = written("shopify", content)
    assert {row["Variant SKU"]: row["Handle"] for row in rows if row["Variant SKU"]} == products
    assert sorted((row["Handle"], row["Image Src"]) for row in rows if row["Image Src"]) == sorted(pictures)
    rows = written("woocommerce", content)
    assert {row["SKU"]: row["Parent"] or row["SKU"] for row in rows if row["Type"] != "variable"} == products
    listed = ((row["SKU"], name) for row in rows if not row["Parent"] for name in row["Images"].split(", ") if name)
    assert sorted(listed) == sorted(pictures)


def test_an_export_of_changes_has_whole_products_and_only_the_shops_columns(tmp_path):
    before = FILE.replace(",90", ".90")
    part = Part(stored(tmp_path, 1, before.replace("10.90", "11.90")), [stored(tmp_path, 1, before)])
    export = Export([part], HEADER.strip().split(";"), ["sku"], only_changes=True)
    write_export(export, output("woocommerce"), target := io.BytesIO(), lambda share: None)
    rows = list(csv.DictReader(io.StringIO(target.getvalue().decode())))
    assert shown(rows, "SKU", "Regular price") == ["Tee 1~", "T-1~9.90", "T-2~11.90"]
    assert not {"supplier", "mode"} & set(rows[0])


def test_fields_are_proposed_by_name_and_type():
    names = [
        "Artikelnummer",
        "Bezeichnung",
        "Preis ct",
        "VK",
        "EK",
        "code13",
        "Gewicht kg",
        "Bild 1",
        "parent_sku",
        "Farbe",
    ]
    typed = {"type": "normalization", "fields": [{"name": "code13", "type": "gtin"}]}
    fields = ProjectFields([{"type": "mapping", "fields": [{"name": name} for name in names]}, typed])
    assert {name: found for name, meanings in COLUMNS["shopify"].items() if (found := fields.first(*meanings))} == {
        "Variant SKU": "Artikelnummer",
        "Title": "Bezeichnung",
        "Variant Price": "VK",
        "Cost per item": "EK",
        "Variant Barcode": "code13",
    }
    assert (fields.parent, fields.axes, fields.meaning("image")) == ("parent_sku", ["Farbe"], ["Bild 1"])
    assert fields.first(*COLUMNS["woocommerce"]["Weight (kg)"]) == "Gewicht kg"


@pytest.mark.parametrize(("system", "column"), [("shopify", "Image Src"), ("woocommerce", "Images")])
def test_a_delivered_picture_needs_the_address_of_its_folder(system, column):
    content = f"{HEADER}1;;Mug;4;;;pictures/{'0' * 20}/a b.jpg;;\n"
    with pytest.raises(Refusal, match="delivered picture"):
        written(system, content)
    assert written(system, content, picture_address="https://x.test/p/")[0][column] == f"p/{'0' * 20}/a%20b.jpg"
