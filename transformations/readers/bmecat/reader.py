"""Reads a BMEcat catalogue or update into a table."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np
import pyarrow.compute as pc

from transformations.budget import reading
from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Question
from transformations.options.trade_formats import BmecatParams
from transformations.readers.bmecat.document import Document
from transformations.readers.bmecat.elements import children, language_code
from transformations.readers.bmecat.groups import Groups
from transformations.readers.bmecat.header import Header
from transformations.readers.bmecat.products import PRICE_UPDATE, Products
from transformations.readers.bmecat.rows import COLUMNS
from transformations.readers.fit import Fit
from transformations.readers.garbled import settle_garbled_text
from transformations.readers.standard import StandardReader
from transformations.readers.xml.records import Records
from transformations.readers.xml.stream import document_element, first_element, may_hold
from transformations.table import arrays
from transformations.table.arrays import Text
from transformations.table.column import Column
from transformations.table.rejects import Fault
from transformations.table.table import Table

NUMBERS = ("price", "list_price", "net_price", "from_quantity")
CATEGORY = ("category", "category_ids")
# What an update of prices replaces.
PRICED = {name for name in COLUMNS if "price" in name or name.startswith(("valid_", "tax_"))} - {"price_quantity"}
PRICED |= {"sku", "mode", "currency", "from_quantity", "territory"}


class BmecatReader(StandardReader):
    plain_params = {"rows": "products"}

    @cached_property
    def sender(self) -> str:
        for batch in Records(self.opened.file, {"HEADER"}, self.opened.limits, lambda _: None).until():
            return Header.of(children(batch[0][0]), None).supplier
        return ""

    def misfit(self, params: BmecatParams) -> Fit | None:
        """BMEcat 2005 still allows the elements of 1.2."""
        file, version = self.opened.file, params.version
        if version and not (
            first_element(file, self.opened.limits).get("version", "").startswith(version)
            or may_hold(file, ["SUPPLIER_AID" if version == "1.2" else "SUPPLIER_PID"])
        ):
            return Fit(Message("misfit.version", version=version), fits=False)
        return super().misfit(params)

    def fits(self, formats: Sequence[BmecatParams], context: Context) -> list[Fit]:
        if (top := document_element(self.opened.file, context.limits)) != "BMECAT":
            return [Fit(Message("misfit.not_bmecat", top=top), fits=False) for _ in formats]
        return super().fits(formats, context)

    def read(self, params: BmecatParams, context: Context) -> Table:
        params = context.answered(params, self.label) if self.label else params
        context.read_as(self.label, params.model_copy(update={"decimal_separator": params.decimal_separator or "."}))
        with reading(self.opened.file.path, context.limits):
            document = Document(params, context)
            products = document.read(self.opened.file)
            table = _table(products, document.groups, self.label, context)
        offered = document.header.languages
        if params.language and offered and language_code(params.language) not in map(language_code, offered):
            context.report.tell(Message("language_missing", name=params.language, names=offered))
        return settle_garbled_text(_without_faults(table, products, context), self.label, context)


def _table(products: Products, groups: Groups, label: str, context: Context) -> Table:
    rows, header, earlier = products.rows, products.chooser.header, products.earlier or {}
    whole, is_update = len(rows), products.transaction.startswith("T_UPDATE")
    texts = rows.texts()
    if is_update and (others := groups.changes.keys() - set(_product_numbers(texts).to_pylist())):
        if products.earlier is None:
            context.report.tell(Message("groups_of_other_articles"), len(others))
        for sku in sorted(others, key=groups.lines.__getitem__):
            for known in earlier.get(sku, ()):
                rows.add(groups.lines[sku], {"sku": known.sku, "base_sku": known.base_sku})
        texts = rows.texts()
    numbers = _product_numbers(texts)
    if groups.changes:
        before = {sku: known[0].category_ids for sku, known in earlier.items()}
        texts["category_ids"] = arrays.each_distinct(numbers, lambda sku: groups.of(sku, before.get(sku, "")))
        texts["category"] = arrays.each_distinct(texts["category_ids"], groups.named)
    texts["supplier"] = arrays.repeated(header.supplier, len(rows))
    texts["catalogue_currency"] = arrays.repeated(header.currency, len(rows))

    describes = not arrays.as_mask(pc.equal(texts["mode"], "delete"))[:whole].all()

    def column(name: str, text: Text) -> Column:
        if products.transaction == PRICE_UPDATE:
            is_carried = name in PRICED
        else:
            is_carried = name == "sku" or (describes and (name == "price" or (is_update and name not in CATEGORY)))
            is_carried |= name in CATEGORY and bool(groups.changes)
        filled = arrays.filled(text)
        known = filled if name in NUMBERS else None
        return Column(text, known, is_absent=not (is_carried or filled.any()))

    table = rows.table(label, {name: column(name, text) for name, text in texts.items()})
    if not is_update or not groups.changes:
        return table
    only_moved = np.arange(len(rows)) >= whole
    unstated = {name: only_moved for name in table.origins[0].supplied if name != "sku"}
    not_moved = np.array([sku not in groups.changes for sku in numbers.to_pylist()], bool)
    return table.with_origin(unstated=unstated | dict.fromkeys(CATEGORY, not_moved))


def _product_numbers(texts: dict[str, Text]) -> Text:
    """A variant goes by its product's."""
    return pc.if_else(pc.equal(texts["base_sku"], ""), texts["sku"], texts["base_sku"])


def _without_faults(table: Table, products: Products, context: Context) -> Table:
    for faults in products.faults.values():
        rows, reason = np.isin(table.ids, [row for row, _ in faults]), faults[0][1]
        messages = [each.message if isinstance(each, Question) else each for _, each in faults]
        if isinstance(reason, Question):
            questions = [each for _, each in faults if isinstance(each, Question)]
            answers = {str(answer.value): answer for each in reversed(questions) for answer in reversed(each.answers)}
            more = [each for value, each in answers.items() if value not in (str(own.value) for own in reason.answers)]
            context.ask(replace(reason, answers=reason.answers + more), table, rows)
        context.reject_unreadable(table, Fault.of_each(rows, messages))
        table = table.keep(~rows)
    table = context.pass_over(table, np.isin(table.ids, products.unknown), Message("price_without_article"))
    is_priced = arrays.filled(table.columns["price"].text)
    is_deleted = arrays.as_mask(pc.equal(table.columns["mode"].text, "delete"))
    context.tell(Message("no_price"), table, ~is_priced & ~is_deleted & ~table.unstated(table.columns["price"]))
    return table
