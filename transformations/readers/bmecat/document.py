"""Streams a BMEcat document once, and hands each of its parts to what reads it."""

from __future__ import annotations

from collections import defaultdict

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.trade_formats import BmecatParams
from transformations.readers.bmecat.choosing import Chooser
from transformations.readers.bmecat.elements import children, name_of
from transformations.readers.bmecat.groups import Groups
from transformations.readers.bmecat.header import Header
from transformations.readers.bmecat.products import Known, Products
from transformations.readers.bmecat.rows import Rows
from transformations.readers.standard import noted_earlier, uses_unit_prices
from transformations.readers.xml.stream import Element, WantedElements, stream_records

FEATURE_TEMPLATE, ASSIGNMENT = "CLASSIFICATION_SYSTEM_FEATURE_TEMPLATE", "PRODUCT_TO_CATALOGGROUP_MAP"
PARTS = {"HEADER", "CATALOG_STRUCTURE", "ALLOWED_VALUE", FEATURE_TEMPLATE, "PRODUCT", "ARTICLE", ASSIGNMENT}
WANTED = WantedElements({*PARTS, "ARTICLE_TO_CATALOGGROUP_MAP"}, set(), set())


class Document:
    def __init__(self, params: BmecatParams, context: Context) -> None:
        self.params, self.context = params, context
        self.header, self.groups = Header.of({}, params.language), Groups()
        self.products: Products | None = None
        self.holder: Element = None  # of the latest product

    def read(self, file: InputFile) -> Products:
        for batch in stream_records(file, WANTED, self.context.limits, self.context.advance):
            for element, line in batch:
                self._take(name_of(element.tag), element, line)
        if self.products is None:
            raise Refusal(Message("bmecat_without_products"))
        return self.products

    def _take(self, name: str, element: Element, line: int) -> None:
        if name in ("PRODUCT", ASSIGNMENT):
            if not (products := self._products_for(element, line)):
                return
            if name == ASSIGNMENT:
                self.groups.note_assignment(element, line)
            else:
                products.add(element, line)
        elif name == "CATALOG_STRUCTURE":
            self.groups.note_group(element, self.header.language)
        elif name == "ALLOWED_VALUE":
            self.header.note_value(children(element))
        elif name == FEATURE_TEMPLATE:
            self.header.note_feature(children(element))
        elif name == "HEADER" and element.getparent().getparent() is None:
            if self.products:
                raise Refusal(Message("bmecat_out_of_order", line=line))
            self.header = Header.of(children(element), self.params.language)

    def _products_for(self, element: Element, line: int) -> Products | None:
        """None for an element of the same name in a supplier's own extension."""
        if element.getparent() is self.holder:
            return self.products
        above = [name_of(ancestor.tag) for ancestor in element.iterancestors()]
        if "PRODUCT" in above or "USER_DEFINED_EXTENSIONS" in above:
            return None
        transaction = next((name for name in above if name.startswith("T_")), "")
        self.holder, self.products = element.getparent(), self.products or self._begin(transaction)
        if transaction != self.products.transaction:
            raise Refusal(Message("bmecat_out_of_order.transactions", line=line))
        return self.products

    def _begin(self, transaction: str) -> Products:
        noted, earlier = noted_earlier(self.context, Known._fields), None
        if transaction.startswith("T_UPDATE"):
            self.context.is_update = True
            if noted:
                earlier = defaultdict(list)
                for known in map(Known, *(text.to_pylist() for text in noted.values())):
                    earlier[known.base_sku or known.sku].append(known)
                    self.groups.learn(known.category_ids, known.category)
        chooser = Chooser(self.params, self.header, self.params.valid_on or self.context.today)
        return Products(Rows(self.context), chooser, transaction, earlier, uses_unit_prices(self.context))
