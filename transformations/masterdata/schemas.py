"""The eight kinds of master data list, and their target columns."""

from __future__ import annotations

from dataclasses import dataclass

PARTITION = "partition_id"
MAIN_PARTITION = "main"


@dataclass(frozen=True)
class Schema:
    label: str
    always_shown: tuple[str, ...]
    others: tuple[str, ...]
    key: tuple[str, ...]  # what identifies a record when two versions are compared

    @property
    def columns(self) -> tuple[str, ...]:
        return self.always_shown + self.others


def _schema(label: str, *, shown: str, others: str, identifiers: str) -> Schema:
    return Schema(label, tuple(shown.split()), tuple(others.split()), (*identifiers.split(), PARTITION))


POSTAL = "address1 street_name street_number address2 zip_code city country_subdivision country po_box misc"
POSITION = "position_number article_id1 article_id2 article_id3 article_description"

SCHEMAS = {
    "articles": _schema(
        "Articles",
        shown="article_id1 description",
        others="partition_id article_id2 article_id3 article_status gross_price order_units sales_units"
        " sales_organisation variants extra_data",
        identifiers="article_id1",
    ),
    "customers": _schema(
        "Customers",
        shown="client_id1",
        others=f"client_id2 client_id3 company_name {POSTAL} client_type client_contact_person1 domain iln vat iban"
        " swift locale_numeric locale internal_note partition_id extra_data",
        identifiers="client_id1",
    ),
    "customer_contacts": _schema(
        "Customer contacts",
        shown="contact_id first_name last_name partition_id",
        others="phone mobile_phone email extra_data",
        identifiers="contact_id",
    ),
    "addresses": _schema(
        "Addresses",
        shown="address_id1",
        others=f"partition_id address_id2 address_id3 name {POSTAL} contact_person phone extra_data",
        identifiers="address_id1",
    ),
    "unit_conversions": _schema(
        "Unit conversions",
        shown="source_unit target_unit conversion_quotient",
        others="partition_id article_id extra_data",
        identifiers="article_id source_unit target_unit",
    ),
    "framework_contracts": _schema(
        "Framework contracts",
        shown="partition_id contract_id1",
        others="client_id client_name contract_id2 contract_name extra_data",
        identifiers="contract_id1",
    ),
    "orders": _schema(
        "Orders",
        shown="order_number",
        others="partition_id external_reference order_date delivery_address receiver_number order_total_price iban"
        f" swift account payment_terms_type payment_terms_discount payment_terms_due_days {POSITION} article_price"
        " price_unit quantity unit total_price delivery_date extra_data",
        identifiers="order_number position_number",
    ),
    "offers": _schema(
        "Offers",
        shown="offer_number",
        others=f"partition_id valid_from valid_until {POSITION} quantity unit",
        identifiers="offer_number position_number",
    ),
}
