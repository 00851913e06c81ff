"""Streams a BMEcat document once, and hands each of its parts to what reads it."""

from __future__ import annotations

from collections import defaultdict
from dataclasses import dataclass, replace

from transformations.context import Context
from transformations.input_file import InputFile
from transformations.messages.errors import Refusal
from transformations.messages.message import Message
from transformations.options.trade_formats import BmecatParams
from transformations.readers.bmecat.choosing import Chooser
from transformations.readers.bmecat.elements import children, name_of
from transformations.readers.bmecat.groups import Groups
from transformations.readers.bmecat.header import Header
from transformations.readers.bmecat.products import Faults, Known, Products
from transformations.readers.bmecat.rows import Block, Rows
from transformations.readers.standard import noted_earlier, uses_unit_prices
from transformations.readers.xml.records import Record, Records
from transformations.readers.xml.sections import Sections
from transformations.readers.xml.stream import Element

FEATURE_TEMPLATE, ASSIGNMENT = "CLASSIFICATION_SYSTEM_FEATURE_TEMPLATE", "PRODUCT_TO_CATALOGGROUP_MAP"
PARTS = {"HEADER", "CATALOG_STRUCTURE", "ALLOWED_VALUE", FEATURE_TEMPLATE, "PRODUCT", "ARTICLE", ASSIGNMENT}
WANTED = {*PARTS, "ARTICLE_TO_CATALOGGROUP_MAP"}


@dataclass(frozen=True)
class Piece:
    blocks: list[Block]
    faults: Faults
    unknown: list[int]
    groups: Groups


class Document:
    def __init__(self, params: BmecatParams, context: Context) -> None:
        self.params, self.context = params, context
        self.header, self.groups = Header.of({}, params.language), Groups()
        self.products: Products | None = None
        self.holder: Element = None  # of the latest product

    def read(self, file: InputFile) -> Products:
        records = Records(file, WANTED, self.context.limits, self.context.advance)
        rows, groups, unknown = Rows(self.context), Groups(), []
        faults: Faults = defaultdict(list)
        for piece in Sections(records, self).pieces():
            unknown += [len(rows) + row for row in piece.unknown]
            for key, own in piece.faults.items():
                faults[key] += [(len(rows) + row, fault) for row, fault in own]
            rows.take_over(piece.blocks)
            groups.take_over(piece.groups)
        if self.products is None:
            raise Refusal(Message("bmecat_without_products"))
        self.groups = groups
        return replace(self.products, rows=rows, faults=faults, unknown=unknown)

    def take(self, records: list[Record]) -> None:
        for element, line in records:
            self._take(name_of(element.tag), element, line)

    def stands_alone(self, record: Element) -> bool:
        return self.products is not None and name_of(record.tag) in ("PRODUCT", ASSIGNMENT)

    def hand_over(self) -> Piece:
        groups, self.groups = self.groups, Groups()
        if (products := self.products) is None:
            return Piece([], {}, [], groups)
        self.products = replace(products, faults=defaultdict(list), unknown=[])
        return Piece(products.rows.hand_over(), products.faults, products.unknown, groups)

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
