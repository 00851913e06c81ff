"""The standard job in Polars: polars_job.py IN OUT."""

import sys

import polars as pl

capital = pl.element().str.head(1).str.to_uppercase() + pl.element().str.slice(1)
description = pl.col("description").str.strip_chars().str.replace_all(" {2,}", " ")
(
    pl.scan_csv(sys.argv[1], infer_schema=False)
    .filter(pl.col("sku").is_first_distinct())
    .with_columns(
        description.str.split(". ").list.eval(capital).list.join(". "),
        pl.col("ean").str.zfill(13),
        pl.col("tariff").str.replace(r"^(\d{8})(\d{2})$", "${1}"),
        pl.col("brand").str.to_uppercase(),
        (pl.col("price").cast(pl.Float64) * 1.07).round(4),
    )
    .sink_csv(sys.argv[2])
)
