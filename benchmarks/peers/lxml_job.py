"""A BMEcat catalogue as Parquet, with a column for each feature, in lxml and pyarrow: lxml_job.py IN OUT."""

import sys

import pyarrow as pa
import pyarrow.compute as pc
import pyarrow.parquet as pq
from lxml import etree

PATHS = {
    "sku": "SUPPLIER_PID",
    "title": "PRODUCT_DETAILS/DESCRIPTION_SHORT",
    "ean": "PRODUCT_DETAILS/EAN",
    "manufacturer": "PRODUCT_DETAILS/MANUFACTURER_NAME",
    "description": "PRODUCT_DETAILS/DESCRIPTION_LONG",
    "order_unit": "PRODUCT_ORDER_DETAILS/ORDER_UNIT",
    "price": "PRODUCT_PRICE_DETAILS/PRODUCT_PRICE/PRICE_AMOUNT",
}
columns: dict[str, tuple[list[int], list[str]]] = {}
count = 0


def put(name: str, value: str) -> None:
    if name not in columns:
        columns[name] = [], []
    rows, values = columns[name]
    rows.append(count)
    values.append(value)


for _, product in etree.iterparse(sys.argv[1], tag="PRODUCT"):
    for name, path in PATHS.items():
        put(name, product.findtext(path).strip())
    for feature in product.iter("FEATURE"):
        value, unit = feature.findtext("FVALUE"), feature.findtext("FUNIT")
        put(feature.findtext("FNAME"), f"{value} {unit}" if unit else value)
    count += 1
    product.clear()

table = {name: pc.scatter(values, rows, max_index=count - 1) for name, (rows, values) in columns.items()}
pq.write_table(pa.table(table), sys.argv[2], compression="lz4")
