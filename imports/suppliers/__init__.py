"""Suppliers: their settings, their deliveries, and the versions of their articles.

models       Supplier (`formats`, `set_formats()`, `tried_formats()`, `all_guards`, `live`, and for the board
             `last_delivery`, `last_delivered_at`, `next_due`, `waiting_changes`), SupplierStep, SupplierFormat
versions     SupplierVersion (`open()` a file, or `articles()`), `version_of(job)`, `version_live_at(supplier, time)`
deliveries   `receive(SupplierDelivery(supplier=pk, goes_live_on=None), ...)`; its counts are in `report["articles"]`
decisions    `approve`, `decline` and `reconsider`, each `(job, user, decisions=None)`; `job.decisions` is their log
waiting      `waiting_changes(job, declined=False)`, the table that has the `decision`s; `job.changes_waiting` counts
plans        `plan_for(supplier)`
freshness    `out_of_date(suppliers)`
recomputing  `recompute(supplier, user, preview=False)`, `recompute_project(...)`
publishing   `restore(version, user)`
"""
