"""Each ready-made format reads its own standard, and leaves the others alone."""

import pytest

from tests.engine.helpers import convert, records, refusal
from transformations.ready_made import ready_made_formats

BMECAT = """<BMECAT><HEADER><CATALOG><CURRENCY>EUR</CURRENCY></CATALOG></HEADER><T_NEW_CATALOG><{0}>
  <SUPPLIER_{1}>007</SUPPLIER_{1}><{0}_DETAILS><DESCRIPTION_SHORT>Saw</DESCRIPTION_SHORT></{0}_DETAILS>
  <{0}_FEATURES><FEATURE>{2}<FVALUE>30</FVALUE></FEATURE></{0}_FEATURES>
  <{0}_PRICE_DETAILS><{0}_PRICE price_type="net_list"><PRICE_AMOUNT>9</PRICE_AMOUNT></{0}_PRICE>
    <{0}_PRICE price_type="net_customer"><PRICE_AMOUNT>8</PRICE_AMOUNT><LOWER_BOUND>10</LOWER_BOUND></{0}_PRICE>
  </{0}_PRICE_DETAILS></{0}></T_NEW_CATALOG></BMECAT>"""
SAW = {"sku": "007", "title": "Saw", "Width": "30", "net_list_price": "9", "prices": "9|8", "price_lower_bounds": "|10"}
GOOGLE = 'xmlns:g="http://base.google.com/ns/1.0"'
OFFER = "<g:id>007</g:id><title>Saw</title><g:price>9.00 EUR</g:price><g:color>red</g:color>"
OFFERED = {"id": "007", "title": "Saw", "price": "9.00 EUR", "color": "red"}
BOOK = """<Product><RecordReference>r1</RecordReference><NotificationType>03</NotificationType>
  <ProductIdentifier><ProductIDType>01</ProductIDType><IDValue>own</IDValue></ProductIdentifier>
  <ProductIdentifier><ProductIDType>15</ProductIDType><IDValue>9780000000002</IDValue></ProductIdentifier></Product>"""
SAMPLES = [
    ("bmecat-1-2", BMECAT.format("ARTICLE", "AID", "<FNAME>Width</FNAME>"), [SAW]),
    ("bmecat-2005", BMECAT.format("PRODUCT", "PID", "<FTEMPLATE><FT_NAME>Width</FT_NAME></FTEMPLATE>"), [SAW]),
    ("google-merchant-rss", f"<rss {GOOGLE}><channel><item>{OFFER}</item></channel></rss>", [OFFERED]),
    ("google-merchant-atom", f"<feed {GOOGLE}><entry>{OFFER}</entry></feed>", [OFFERED]),
    ("onix-3", f'<ONIXMessage release="3.0">{BOOK}</ONIXMessage>', [{"isbn": "9780000000002"}]),
    ("onix-3", BOOK, [{"isbn": "9780000000002"}]),
    (
        "gs1-gdsn",
        """<message><catalogueItem><tradeItem><gtin>01</gtin><nextLowerLevelTradeItemInformation><childTradeItem>
        <gtin>02</gtin></childTradeItem></nextLowerLevelTradeItemInformation></tradeItem><catalogueItemChildItemLink>
        <catalogueItem><tradeItem><gtin>02</gtin></tradeItem></catalogueItem>
        </catalogueItemChildItemLink></catalogueItem></message>""",
        [{"gtin": "01", "child_gtins": "02"}, {"gtin": "02", "child_gtins": ""}],
    ),
]


@pytest.mark.parametrize(("slug", "document", "expected"), SAMPLES, ids=[sample[0] for sample in SAMPLES])
def test_a_standard_is_read_by_its_format_alone(slug, document, expected):
    others = ready_made_formats()
    own = others.pop(slug)
    result = convert(document, formats=[*others.values(), own])
    assert (result.report.format, result.report.notices) == (own["name"], [])
    assert [{name: record[name] for name in expected[0]} for record in records(result)] == expected


def test_onix_2_is_not_taken_for_onix_3():
    assert "none fits" in refusal(f"<ONIXMessage>{BOOK}</ONIXMessage>", formats=list(ready_made_formats().values()))
