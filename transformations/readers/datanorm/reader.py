"""Reads a DATANORM file, or a set of them, into a table of articles."""

from __future__ import annotations

from dataclasses import replace
from functools import cached_property

import numpy as np

from transformations.budget import reading
from transformations.context import Context
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.trade_formats import DatanormParams
from transformations.readers.datanorm.articles import Articles
from transformations.readers.datanorm.changed_texts import partly_described, without_articles
from transformations.readers.datanorm.prices import discount_groups, price_changes
from transformations.readers.datanorm.pricing import Pricing
from transformations.readers.datanorm.records import FIELDS, Files, Header
from transformations.readers.datanorm.sets import members_of
from transformations.readers.datanorm.start_day import priced_later, starts_later
from transformations.readers.datanorm.texts import (
    Keyed,
    both,
    category,
    chosen,
    either,
    equal,
    last_positions,
    product_groups,
)
from transformations.readers.garbled import settle_garbled_text
from transformations.readers.standard import StandardReader, noted_earlier, uses_unit_prices
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.supplied import SUPPLIED, is_among
from transformations.table.table import Table

NUMBERS = ("price", "list_price", "net_price", "discount_percent")
PRICED = ("price", "currency", "price_type", "list_price", "net_price")  # replaced together
COLUMNS = (
    *("sku", "mode", "title", "description", "gtin", *PRICED, "discount_group", "discount_percent", "order_unit"),
    *("price_quantity", "packaging_quantity", "category", "main_group", "product_group", "matchcode"),
    *("alternative_sku", "manufacturer_sku", "text_key", "dimension_text"),
)
NOTED = (
    *("sku", "price_quantity", "discount_group", "discount_percent", "main_group", "product_group", "category"),
    *("text_key", "dimension_text"),
)


class DatanormReader(StandardReader):
    plain_params = {"standard": "datanorm"}

    @cached_property
    def sender(self) -> str:
        return Header.in_file(self.opened.file).sender

    def read(self, params: DatanormParams, context: Context) -> Table:
        with reading(self.opened.file.path, context.limits):
            files = Files(members_of(self.opened.file), self.label, params.encoding, context)
            for label in files.labels:
                context.read_as(label, params)
            if unread := sorted(files.kinds - {*FIELDS[files.version], "K", "E", "Z"}):
                context.report.tell(Message("records_not_read", names=unread))
            return settle_garbled_text(_articles(files, params, context), files.labels[0], context)


def _articles(files: Files, params: DatanormParams, context: Context) -> Table:
    changes = price_changes(files)
    articles, (group_records, discounts, group_names) = Articles.of(files, changes), discount_groups(files)
    if not len(articles):
        if not len(group_records):
            raise Refusal(Message("datanorm_without_articles"))
        if SUPPLIED in context.references:  # never a supplier's whole range, though it is the whole of a list
            context.is_update = True
        groups = {"discount_group": discounts.keys, "discount_percent": discounts.values, "title": group_names.values}
        return _table(files, groups, group_records.lines, group_records.files)
    context.limits.check_table(Message("the_table"), len(articles), len(COLUMNS))
    cells, noted = articles.cells, noted_earlier(context, NOTED)
    earlier = noted or dict.fromkeys(NOTED, arrays.texts([]))
    is_new, is_deleted = articles.has_mode("new"), articles.has_mode("delete")
    known = np.where(is_new, -1, last_positions(cells["sku"], earlier["sku"]))
    before = {name: arrays.taken(text, known) for name, text in earlier.items()}
    # A file of new articles alone does not say whether it is the whole range.
    is_update = not is_new.any() or bool((~is_new & (articles.has_record | (known >= 0))).any())
    context.is_update = is_update or context.is_update

    cells["price_quantity"] = chosen(is_new, either(articles.prices.quantities, "1"), articles.prices.quantities)
    pricing = Pricing(articles, changes, params, either(cells["price_quantity"], before["price_quantity"]))
    groups_now = either(cells["discount_group"], before["discount_group"])
    percent = Keyed(earlier["discount_group"], earlier["discount_percent"])[groups_now]
    is_regrouped = ~equal(groups_now, before["discount_group"])
    cells |= pricing.cells(
        groups_now, discounts, chosen(is_regrouped, percent if is_update else "", before["discount_percent"])
    )
    is_later, day = priced_later(files, articles, changes, context)
    if (is_later := is_later & arrays.filled(cells["price"])).any() and params.out_of_date != "nearest":
        if params.out_of_date is None:
            skus, prices = (arrays.kept(cells[name], is_later) for name in ("sku", "price"))
            pricing.doubts.append((is_later, starts_later(skus, prices, day)))
        cells |= {name: chosen(is_later, "", cells[name]) for name in PRICED if name in cells}
    if uses_unit_prices(context):
        pricing.ask_what_a_price_is_for(cells["price"], cells["price_type"])
    is_priced = arrays.filled(cells["price"])
    cells["currency"] = chosen(is_priced, files.currency, "")
    keeps_dimensions = arrays.filled(cells["description"]) & ~arrays.filled(cells["dimension_text"])
    cells["description"] = both(cells["description"], chosen(keeps_dimensions, before["dimension_text"], ""), "\n")
    cells["category"] = _category(files, cells, before, earlier)

    table = _table(files, {name: cells[name] for name in COLUMNS}, articles.lines, articles.files)
    if is_update:
        # A change leaves empty what stays as it was, and a long text may have come with an earlier delivery.
        unstated = {name: ~is_new & ~arrays.filled(cells["price" if name in PRICED else name]) for name in COLUMNS[2:]}
        columns = {
            name: replace(column, is_absent=name in unstated and bool(unstated[name].all()))
            for name, column in table.columns.items()
        }
        table = table.with_columns(columns).with_origin(unstated=unstated)
    is_stray = ~articles.has_record & (known < 0) & (noted is not None or not is_update)
    faults = {
        "no_article_number": ~arrays.filled(cells["sku"]),
        "article_renumbered": articles.has_mode("renumber"),
        "unreadable_price.record": articles.prices.is_faulty,
        "unreadable_price.change": is_among(cells["sku"], arrays.kept(changes.skus, changes.is_faulty)) & ~is_stray,
        "has_surcharges": articles.has_surcharges & ~is_deleted & ~is_stray & (params.surcharges == "reject"),
        "part_of_description": partly_described(articles, before["text_key"], known >= 0) & ~is_stray & is_update,
    }
    for key, rows in faults.items():
        context.reject_unreadable(table, Fault.of(rows[table.ids], Message(key)))
        table = table.keep(~rows[table.ids])
    table = context.pass_over(table, is_stray[table.ids], Message("price_without_article"))
    for rows, question in pricing.doubts:
        table = context.set_aside(table, rows[table.ids], question)
    if is_update and len(texts := without_articles(files, articles, noted)):
        blank = dict.fromkeys(COLUMNS, arrays.repeated("", len(texts)))
        orphans = _table(files, blank | {"text_key": texts[2]}, texts.lines, texts.files)
        context.reject_unreadable(orphans, Fault.of(np.ones(len(texts), bool), Message("text_without_article")))
    context.tell(Message("no_price"), table, (is_new & ~is_priced & ~is_deleted)[table.ids])
    missing = arrays.taken(cells["missing_text"], table.ids)
    context.tell(Message("long_text_missing"), table, arrays.filled(missing), missing)
    return table


def _category(files: Files, cells: dict[str, Text], before: dict[str, Text], earlier: dict[str, Text]) -> Text:
    """Without the file of product groups, their names are those that the supplier's articles already have."""
    main, group = (either(cells[name], before[name]) for name in ("main_group", "product_group"))
    names = product_groups(files)
    made = category(names, main, group)
    if len(names.keys):
        return made
    paths = Keyed(arrays.joined(earlier["main_group"], earlier["product_group"], separator=";"), earlier["category"])
    return either(paths[arrays.joined(main, group, separator=";")], made)


def _table(files: Files, texts: dict[str, Text], lines: Index, in_file: Index) -> Table:
    """Each row's place is its line in its own file."""
    columns = {name: Column(text, arrays.filled(text) if name in NUMBERS else None) for name, text in texts.items()}
    starts = arrays.run_starts(in_file)
    sheets = tuple(files.labels[number] for number in in_file[starts])
    return Table.from_sheet("", columns, lines.astype(np.int64)).with_origin(
        sheets=sheets, sheet_starts=tuple(starts.tolist())
    )
