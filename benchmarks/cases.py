"""Ordinary work beyond the standard job: other options, other files, bad rows."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial
from itertools import accumulate
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.catalogue import NOUNS, WORDS, catalogue, join, normalization, replaced
from benchmarks.enriching import LISTS, enriching_jobs
from benchmarks.files import (
    elements,
    two_sheets,
    write_csv,
    write_fixed_width,
    write_json,
    write_styled_xlsx,
    write_xls,
    write_xlsx,
    write_xml,
)
from benchmarks.targets import JOINED, UNIQUE, flat_xml
from benchmarks.trade_files import tagged, write_datanorm, write_google_feed, write_onix
from transformations.ready_made import ready_made_formats


@dataclass(frozen=True)
class Case:
    name: str
    write: Callable[[Path], Path]
    cells: int
    configuration: dict[str, Any] = field(default_factory=lambda: {"format": UNIQUE, "steps": [normalization()]})
    output: str = "csv"


def _where(rows: Any, value: Any, otherwise: Any) -> pa.Array:
    return pc.if_else(pa.array(rows), value, otherwise)


def _rewritten(table: pa.Table, change: Callable[[bytes], bytes], path: Path) -> Path:
    path.write_bytes(change(write_csv(table, path).read_bytes()))
    return path


def _does(kind: str, **options: Any) -> dict[str, Any]:
    return {"transformations": [{"name": kind, **options}]}


def _rules(*rules: tuple[str, dict[str, Any]]) -> dict[str, Any]:
    return {"rules": [{"name": name, **options} for name, options in rules]}


FIELDS: dict[str, dict[str, Any]] = {
    "capitalize words, strict": {"name": _does("capitalize", which="words", mode="strict")},
    "regex with \\w and ignorecase": {
        "name": _does("regex", pattern=r"(\w+) usb", substitution=r"\1", flags=["ignorecase"])
    },
    "regex with a look-ahead": {"name": _does("regex", pattern=r" (?=\d)", substitution="-")},
    "round, empty, set_value": {
        "weight": _does("round", decimals=1),
        "name": _does("empty", values=["x"]),
        "unit": _does("set_value", replacement="PCE"),
    },
    "map_values": {
        "name": _does("map_values", values={"volta bolt M8 zinc 1": "x"}),
        "unit": _does("map_values", values={"pce": "C62"}),
    },
    "number and integer fields": {
        "weight": {"type": "number", "decimals": 2},
        "stock": {"type": "integer"},
        "vat": {"type": "number"},
    },
    "date, boolean, select and gtin fields": {
        "valid_from": {"type": "date"},
        "active": {"type": "boolean"},
        "unit": {"type": "select", "options": ["PCE", "MTR", "KGM", "SET"]},
        "ean": {"type": "gtin", **_does("pad", fill="0", length=13)},
    },
    "unique, regex, isin and length rules": {
        "sku": _rules(
            ("unique", {}),
            ("regex", {"pattern": r"A\d+"}),
            ("min_length", {"threshold": 2}),
            ("max_length", {"threshold": 20}),
        ),
        "pack": _rules(("isin", {"values": ["1", "10", "25", "100"]})),
    },
    "value and expression rules": {
        "width": _rules(("min_value", {"threshold": 0}), ("expression", {"expression": "width * height > 0"}))
    },
}
LIST_COLUMNS = {
    "article_id1": "sku",
    "description": "{brand} {name}",
    "article_id2": "ean",
    "gross_price": "price",
    "order_units": "colour",
    "sales_units": "unit",
}
FUNCTIONS: dict[str, list[dict[str, Any]]] = {
    "strip, zeros, duplicates, id, drop": [
        {"strip": "description"},
        {"remove_leading_zeros": "article_id2"},
        {"remove_duplicated_rows": ["article_id1"]},
        {"add_incremental_id": "article_id3"},
        {"drop_column": "sales_units"},
    ],
    "order units": [
        {"set_default_order_unit_to_sales_unit": True},
        {"set_default_order_unit": "PCE"},
        {"ensure_sales_unit_in_order_unit": True},
    ],
    "query and filters": [
        {"query": "gross_price > 10 and sales_units != 'SET'"},
        {"filter_by_length": {"column": "description", "min": 20}},
        {"detect_chars": {"column": "description", "pattern": "[#?]"}},
    ],
    "eval_expression with a division": [
        {"eval_expression": {"column": "gross_price", "expression": "gross_price * 100 / 1.19"}}
    ],
}


def csv_cases(rows: int) -> Iterator[Case]:
    """The first is the standard job."""
    table, cells, nth = catalogue(rows, seed=2), rows * 20, np.arange(rows)

    def job(name: str, data: pa.Table, fields: dict[str, Any], **writing: Any) -> Case:
        return Case(
            name, partial(write_csv, data, **writing), cells, {"format": UNIQUE, "steps": [normalization(**fields)]}
        )

    plain = partial(write_csv, table)
    yield Case("standard job", plain, cells)
    for name, fields in FIELDS.items():
        yield job(name, table, fields)
    yield job(
        "strip_html",
        replaced(table, name=join("<p><b>", table["name"], "</b> &amp; more</p>")),
        {"name": _does("strip_html")},
    )
    euros = join(" ", pc.replace_substring(table["price"], ".", ","), " EUR")
    yield job("prices with a comma and a currency", replaced(table, price=euros), {}, separator=";")
    extracted = [
        {"name": "size", "from": "name", "pattern": r"M(\d+)"},
        {"name": "finish", "from": "name", "options": WORDS},
    ]
    yield Case("extraction", plain, cells, {"steps": [normalization(), {"type": "extraction", "fields": extracted}]})
    for name, data, steps in enriching_jobs(table):
        configuration = {"format": UNIQUE, "steps": steps, "references": LISTS}
        yield Case(f"enriching: {name}", partial(write_csv, data), cells, configuration)
    for name, functions in FUNCTIONS.items():
        yield Case(
            f"list: {name}",
            plain,
            cells,
            {"transformer": {"columns": LIST_COLUMNS, "apply_common_functions": functions}},
        )

    yield job("every cell quoted", table, {}, quoted=True)
    yield job(
        "multi-line cells",
        replaced(table, description=pc.replace_substring(table["description"], ". ", ".\r\n")),
        {},
        quoted=True,
    )
    yield Case(
        "Windows-1252, CRLF",
        partial(_rewritten, table, lambda data: data.decode().replace("\n", "\r\n").encode("cp1252")),
        cells,
    )
    for name, bad in (("one row", nth == rows // 2), ("half the rows", nth % 2 == 0)):
        yield job(
            f"{name} not a number",
            replaced(table, weight=_where(bad, "n/a", table["weight"])),
            {"weight": {"type": "number"}},
        )
        marked = replaced(table, unit=_where(bad, "P§CE", table["unit"]))
        yield Case(
            f"{name} too long", partial(_rewritten, marked, lambda data: data.replace("§".encode(), b",")), cells
        )
    yield job("half the rows repeat a key", replaced(table, sku=table["sku"].take(nth // 2)), {})

    part = rows // 100
    wide = pa.table(
        {f"{name}{n or ''}": table[name].slice(n * part, part) for n in range(100) for name in table.column_names}
    )
    trim = {"type": "normalization", "transformations": [{"name": "trim_whitespaces"}]}
    yield Case(
        "2,000 columns, all trimmed",
        partial(write_csv, wide),
        cells,
        {"format": UNIQUE, "steps": [normalization(), trim]},
    )
    some = table.slice(0, rows // 3)
    pairs = pa.concat_tables(
        pa.table({"sku": some["sku"], "N": pa.repeat(name, len(some)), "V": some[name]})
        for name in table.column_names[1:]
    )
    pivot = {"columns": [{"name": "sku"}, {"name_from": "N", "value_from": "V"}]}
    yield Case("pivot", partial(write_csv, pairs), len(pairs) * 3, {"format": pivot, "steps": [normalization()]})
    yield Case("the same table as JSON", partial(write_json, table), cells, {"steps": [normalization()]})
    yield Case(
        "the same table as JSON Lines", partial(write_json, table, as_lines=True), cells, {"steps": [normalization()]}
    )
    widths = [max(len(name), pc.max(pc.utf8_length(table[name])).as_py()) + 2 for name in table.column_names]
    fixed = {**UNIQUE, "column_starts": list(accumulate(widths[:-1], initial=1))}
    write = partial(write_fixed_width, table, widths)
    yield Case("the same table in fixed widths", write, cells, {"format": fixed, "steps": [normalization()]})
    yield Case("DATANORM with long texts", partial(write_datanorm, table), cells, _ready_made("DATANORM"))
    for output in ("jsonl", "parquet"):
        yield Case(f"written as {output}", plain, cells, output=output)


def excel_cases(rows: int) -> Iterator[Case]:
    table, cells, steps = catalogue(rows, seed=3), rows * 20, [normalization()]
    yield Case("standard job", partial(write_xlsx, two_sheets(table)), cells, {"format": JOINED, "steps": steps})
    yield Case("one sheet, default reader", partial(write_xlsx, {"Products": table}), cells, {"steps": steps})
    part = rows // 50
    sheets = {f"S{n}": table.slice(n * part, part) for n in range(50)}
    appended = {"sheets": [{"name": name, "columns": [None]} for name in sheets]}
    yield Case("50 sheets appended", partial(write_xlsx, sheets), cells, {"format": appended, "steps": steps})
    rich = {"sheets": [{"name": "Products", "columns": [None], "read_rich_text_formatting": True}]}
    styled = partial(write_styled_xlsx, table)
    yield Case("dates and a format of zeros", styled, cells, {"steps": steps})
    yield Case("the same, read with rich text", styled, cells, {"format": rich, "steps": steps})
    yield Case("xls", partial(write_xls, table.slice(0, 65_000)), min(rows, 65_000) * 20, {"steps": steps})


def _ready_made(name: str) -> dict[str, Any]:
    return {"format": next(found for found in ready_made_formats().values() if found["name"] == name)}


def xml_cases(rows: int) -> Iterator[Case]:
    table, cells, steps = catalogue(rows, seed=4), rows * 20, [normalization()]
    flat = partial(write_xml, elements(table, *table.column_names))
    yield Case("standard job", flat, cells, {"format": flat_xml(table.column_names), "steps": steps})
    yield Case("the wildcard", flat, cells, {"format": {"sources": [{"root_paths": [["item"]]}]}, "steps": steps})

    for name, write_feed, values in (("ONIX 3", write_onix, 14), ("Google Merchant RSS", write_google_feed, 12)):
        yield Case(f"{name}, ready-made format", partial(write_feed, table), rows * values, _ready_made(name))
    features = [
        tagged("FEATURE", tagged("FNAME", pa.repeat(noun, rows)), tagged("FVALUE", table[name]))
        for noun, name in zip(NOUNS[:8], table.column_names[8:], strict=False)
    ]
    articles = join(
        tagged("SUPPLIER_AID", table["sku"]),
        tagged("ARTICLE_DETAILS", tagged("DESCRIPTION_SHORT", table["name"]), tagged("EAN", table["ean"])),
        tagged("ARTICLE_FEATURES", *features),
        tagged(
            "ARTICLE_PRICE_DETAILS",
            tagged('ARTICLE_PRICE price_type="net_list"', tagged("PRICE_AMOUNT", table["price"])),
        ),
    )
    header = '<BMECAT version="1.2"><HEADER><CATALOG><CURRENCY>EUR</CURRENCY></CATALOG></HEADER><T_NEW_CATALOG>'
    write = partial(write_xml, articles, tag="ARTICLE", opening=header, closing="</T_NEW_CATALOG></BMECAT>")
    yield Case("BMEcat with features, ready-made format", write, cells, _ready_made("BMEcat 1.2"))
