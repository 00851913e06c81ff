"""The kinds of master data list, with their target columns and keys."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from transformations.messages.wording.marking import _
from transformations.options.stage import Target
from transformations.table.keys import PARTITION


@dataclass(frozen=True)
class Schema:
    label: str
    always_shown: tuple[str, ...]
    others: tuple[str, ...]
    key: tuple[str, ...]  # what identifies a record when two versions are compared
    optional: tuple[str, ...] = ()  # the key's columns that a record may go without
    within: tuple[str, ...] = ()  # the columns that tell apart the rows of one record

    @property
    def columns(self) -> tuple[str, ...]:
        """None, if the list may have any."""
        return self.always_shown + self.others

    def target(self, key: Sequence[str], mode: str) -> Target:
        key = tuple(dict.fromkeys(key or self.key))
        identifiers = tuple(name for name in key if name != PARTITION)
        needed = tuple(name for name in identifiers if name not in self.optional) or identifiers
        within = tuple(name for name in self.within if name not in key)
        return Target(self.columns, key=key, needed=needed, within=within, is_update=mode == "upsert")


def _schema(label: str, *, shown: str, others: str, identifiers: str, optional: str = "", within: str = "") -> Schema:
    parts = (shown, others, f"{identifiers} {PARTITION}", optional, within)
    return Schema(label, *(tuple(names.split()) for names in parts))


POSTAL = "address1 street_name street_number address2 zip_code city country_subdivision country po_box misc"
POSITION = "position_number article_id1 article_id2 article_id3 article_description"

SCHEMAS = {
    "articles": _schema(
        _("Articles"),
        shown="article_id1 description",
        others="partition_id article_id2 article_id3 article_status gross_price order_units sales_units"
        " sales_organisation variants extra_data",
        identifiers="article_id1",
        within="order_units sales_units sales_organisation",
    ),
    "customers": _schema(
        _("Customers"),
        shown="client_id1",
        others=f"client_id2 client_id3 company_name {POSTAL} client_type client_contact_person1 domain iln vat iban"
        " swift locale_numeric locale internal_note partition_id extra_data",
        identifiers="client_id1",
    ),
    "customer_contacts": _schema(
        _("Customer contacts"),
        shown="contact_id first_name last_name partition_id",
        others="phone mobile_phone email extra_data",
        identifiers="contact_id",
    ),
    "addresses": _schema(
        _("Addresses"),
        shown="address_id1",
        others=f"partition_id address_id2 address_id3 name {POSTAL} contact_person phone extra_data",
        identifiers="address_id1",
    ),
    "unit_conversions": _schema(
        _("Unit conversions"),
        shown="source_unit target_unit conversion_quotient",
        others="partition_id article_id extra_data",
        identifiers="article_id source_unit target_unit",
        optional="article_id",
    ),
    "framework_contracts": _schema(
        _("Framework contracts"),
        shown="partition_id contract_id1",
        others="client_id client_name contract_id2 contract_name extra_data",
        identifiers="contract_id1",
        within="client_id",
    ),
    "orders": _schema(
        _("Orders"),
        shown="order_number",
        others="partition_id external_reference order_date delivery_address receiver_number order_total_price iban"
        f" swift account payment_terms_type payment_terms_discount payment_terms_due_days {POSITION} article_price"
        " price_unit quantity unit total_price delivery_date extra_data",
        identifiers="order_number position_number",
        optional="position_number",
        within="article_id1",
    ),
    "offers": _schema(
        _("Offers"),
        shown="offer_number",
        others=f"partition_id valid_from valid_until {POSITION} quantity unit",
        identifiers="offer_number position_number",
        optional="position_number",
        within="article_id1",
    ),
    "custom": Schema(_("Custom"), (), (), ()),
}
