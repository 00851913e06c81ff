"""Made-up catalogues in the trade's standards: BMEcat with ETIM features, ONIX, Google Merchant and DATANORM."""

from __future__ import annotations

from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.catalogue import WORDS, join
from benchmarks.files import write_xml

FEATURES, FEATURES_OF_A_PRODUCT, CLASSES = 3_000, 30, 400
GOOGLE = "http://base.google.com/ns/1.0"


def tagged(tag: str, *content: Any) -> pa.Array:
    return join(f"<{tag}>", *content, f"</{tag.split()[0]}>")


def _features(rows: int, by_class: bool) -> tuple[pa.Array, list[pa.Array]]:
    """Either the products of a class share their features, or each has its own."""
    random, span = np.random.default_rng(7), FEATURES // FEATURES_OF_A_PRODUCT
    classes = random.integers(CLASSES, size=rows)
    codes = pa.array([f"EF{number:06}" for number in random.permutation(FEATURES)])
    values = pa.array([*WORDS, "true", "false", *(f"EV{number:06}" for number in range(200))])
    elements = []
    for place in range(FEATURES_OF_A_PRODUCT):
        own = random.permutation(CLASSES)[classes] % span if by_class else random.integers(span, size=rows)
        if place % 3:
            value = tagged("FVALUE", values.take(random.integers(len(values), size=rows)))
        else:
            number = pa.array(random.integers(1, 5000, rows) / 10).cast(pa.string())
            value = join(tagged("FVALUE", number), "<FUNIT>EU570448</FUNIT>")
        elements.append(tagged("FEATURE", tagged("FNAME", codes.take(place * span + own)), value))
    return pa.array([f"EC{number:06}" for number in range(CLASSES)]).take(classes), elements


def write_bmecat(table: pa.Table, path: Path, *, by_class: bool = False) -> Path:
    classes, features = _features(len(table), by_class)
    texts = tagged("DESCRIPTION_SHORT", table["name"]), tagged("DESCRIPTION_LONG", table["description"])
    system = "<REFERENCE_FEATURE_SYSTEM_NAME>ETIM-9.0</REFERENCE_FEATURE_SYSTEM_NAME>"
    products = join(
        tagged("SUPPLIER_PID", table["sku"]),
        tagged("PRODUCT_DETAILS", *texts, tagged("EAN", table["ean"]), tagged("MANUFACTURER_NAME", table["brand"])),
        tagged("PRODUCT_FEATURES", system, tagged("REFERENCE_FEATURE_GROUP_ID", classes), *features),
        tagged("PRODUCT_ORDER_DETAILS", tagged("ORDER_UNIT", table["unit"])),
        tagged(
            "PRODUCT_PRICE_DETAILS",
            tagged('PRODUCT_PRICE price_type="net_list"', tagged("PRICE_AMOUNT", table["price"])),
        ),
    )
    if by_class:  # with a line for each element, as most programs write it
        products = pc.replace_substring(products, "><", ">\n  <")
    opening = '<BMECAT version="2005"><HEADER><CATALOG><CURRENCY>EUR</CURRENCY></CATALOG></HEADER><T_NEW_CATALOG>'
    return write_xml(products, path, "PRODUCT", opening, "</T_NEW_CATALOG></BMECAT>")


def write_onix(table: pa.Table, path: Path) -> Path:
    title = tagged("TitleElement", "<TitleElementLevel>01</TitleElementLevel>", tagged("TitleText", table["name"]))
    author = tagged("Contributor", "<ContributorRole>A01</ContributorRole>", tagged("PersonName", table["brand"]))
    price = "<PriceType>02</PriceType>", tagged("PriceAmount", table["price"]), "<CurrencyCode>EUR</CurrencyCode>"
    products = join(
        tagged("RecordReference", table["sku"]),
        "<NotificationType>03</NotificationType>",
        tagged("ProductIdentifier", "<ProductIDType>15</ProductIDType>", tagged("IDValue", table["ean"])),
        tagged("DescriptiveDetail", tagged("TitleDetail", "<TitleType>01</TitleType>", title), author, author),
        tagged(
            "CollateralDetail", tagged("TextContent", "<TextType>03</TextType>", tagged("Text", table["description"]))
        ),
        tagged("ProductSupply", tagged("SupplyDetail", tagged("Price", *price))),
    )
    return write_xml(products, path, "Product", '<ONIXMessage release="3.0"><Header/>', "</ONIXMessage>")


def write_google_feed(table: pa.Table, path: Path) -> Path:
    own = {"g:id": "sku", "title": "name", "description": "description", "g:brand": "brand", "g:gtin": "ean"}
    own |= {"g:mpn": "supplier_ref", "g:color": "colour", "g:product_type": "category"}
    items = join(
        *(tagged(tag, table[name]) for tag, name in own.items()),
        tagged("link", "https://shop.example/", table["sku"]),
        tagged("g:price", table["price"], " EUR"),
        tagged("g:shipping", tagged("g:country", table["country"]), tagged("g:price", table["weight"], " EUR")),
    )
    return write_xml(items, path, "item", f'<rss xmlns:g="{GOOGLE}"><channel><title>Shop</title>', "</channel></rss>")


def write_datanorm(table: pa.Table, path: Path) -> Path:
    """Version 4, with a second record and a long text for each article."""
    sku, cents = table["sku"], pc.replace_substring(table["price"], ".", "")
    records = join(
        *("A;N;", sku, ";00;", table["name"], ";", table["colour"], ";1;0;", table["unit"], ";", cents, ";R1;;", sku),
        *(";\r\nB;N;", sku, ";", table["brand"], ";", table["supplier_ref"], ";;0;0;0;", table["ean"], ";;;0;1;;;"),
        *("\r\nT;N;", sku, ";;1;;", table["description"], ";2;;", table["category"], ";\r\n"),
    )
    path.write_bytes("".join(["V 010127Volta".ljust(123), "04EUR\r\n", *records.to_pylist()]).encode("cp850"))
    return path
