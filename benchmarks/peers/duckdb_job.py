"""The standard job in DuckDB: duckdb_job.py IN OUT."""

import sys

import duckdb

duckdb.execute("SET enable_progress_bar = false")
duckdb.execute("CREATE TABLE items AS FROM read_csv(?, all_varchar = true)", [sys.argv[1]])
duckdb.sql(
    r"""
    SELECT * REPLACE (
        array_to_string(
            [upper(s[1]) || s[2:] FOR s IN string_split(regexp_replace(trim(description), ' {2,}', ' ', 'g'), '. ')],
            '. '
        ) AS description,
        lpad(ean, 13, '0') AS ean,
        regexp_replace(tariff, '^(\d{8})(\d{2})$', '\1') AS tariff,
        upper(brand) AS brand,
        price::DECIMAL(12, 2) * 1.07 AS price
    )
    FROM items WHERE rowid IN (SELECT min(rowid) FROM items GROUP BY sku)
    """
).write_csv(sys.argv[2])
