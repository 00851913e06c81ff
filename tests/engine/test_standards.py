"""ONIX, GDSN and Google Merchant files are read by their meaning."""

import json
import re

import pytest

from tests.engine.helpers import convert, records
from transformations.ready_made import ready_made_formats

GOOGLE = 'xmlns:g="http://base.google.com/ns/1.0"'


def tag(name, *inner, **children):
    return f"<{name}>{''.join(inner)}{''.join(tag(key, value) for key, value in children.items())}</{name}>"


def read(content):
    result = convert(content, formats=list(ready_made_formats().values()))
    assert not (result.report.notices or result.report.questions)
    return records(result)


def holds(row, **expected):
    assert {name: row[name] for name in expected} == expected


def contributor(*roles, **names):
    return tag("Contributor", *(tag("ContributorRole", role) for role in roles), **names)


TITLE = tag("TitleElement", TitleElementLevel="01", TitlePrefix="L'", TitleWithoutPrefix="Atlas")
DETAIL = tag(
    "DescriptiveDetail",
    tag("TitleDetail", tag("TitleType", "01"), TITLE),
    contributor("A01", "A12", PersonName="Eva Roth"),
    contributor("B01", CorporateName="Sea Institute"),
    contributor("B06", NamesBeforeKey="Jan", PrefixToKey="van", KeyNames="Dam"),
    contributor("A15", PersonNameInverted="Oz, Li"),
    tag("Extent", ExtentType="00", ExtentValue="70000", ExtentUnit="02"),
    tag("Extent", ExtentType="00", ExtentValue="320", ExtentUnit="03"),
)
LATER = (
    tag("Territory", RegionsIncluded="WORLD", CountriesExcluded="CH"),
    tag("PriceDate", PriceDateRole="14", Date="20290301"),
)
SUPPLY = tag(
    "ProductSupply",
    tag("Market", tag("Territory", CountriesIncluded="CH LI")),
    tag("SupplyDetail", tag("Price", PriceAmount="31.500")),
    tag("SupplyDetail", tag("Price", *LATER, PriceType="02", PriceAmount="28", CurrencyCode="EUR")),
)
ONIX = (
    '<ONIXMessage release="3.0">'
    + tag("Header", DefaultLanguageOfText="fre", DefaultPriceType="04", DefaultCurrencyCode="CHF")
    + tag("Product", DETAIL, SUPPLY, RecordReference="Price", NotificationType="03")
    + tag("Product", RecordReference="r2", NotificationType="05")
    + tag("Product", tag("DescriptiveDetail", contributor("A01", "A12", PersonName="Eva Roth")), RecordReference="r3")
    + "</ONIXMessage>"
)


def test_onix_names_prices_and_deletions():
    book, deleted, single = read(ONIX)
    holds(book, title="L'Atlas", pages="320", language="fre", mode="")
    holds(book, contributors="Eva Roth|Sea Institute|Jan van Dam|Oz, Li", contributor_roles="A01; A12|B01|B06|A15")
    holds(book, prices="31.500|28", price_types="04|02", price_currencies="CHF|EUR", prices_valid_from="|20290301")
    holds(book, price_territories="CH LI|WORLD", price_excluded_territories="|CH")
    holds(deleted, mode="delete", prices="", price_currencies="")
    holds(single, contributors="Eva Roth", contributor_roles="A01; A12")


def test_onix_gives_a_row_for_each_price():
    params = ready_made_formats()["onix-3"]["params"]
    for column in params["sources"][0]["columns"]:
        column["repeat"] = "rows" if "Price" in column["path"] else "join"
    first, second, deleted, _ = records(convert(ONIX, params))
    holds(first, prices="31.500", price_currencies="CHF", price_territories="CH LI", prices_valid_from="")
    holds(second, prices="28", price_currencies="EUR", price_territories="WORLD", prices_valid_from="20290301")
    holds(deleted, prices="", mode="delete")


def test_onix_short_tags_give_the_same_rows():
    onix = ready_made_formats()["onix-3"]["params"]
    assert set(re.findall(r"\b[A-Z][A-Za-z]+", json.dumps(onix["sources"]))) == set(onix["short_tags"])
    short = re.sub(r"(</?)(\w+)", lambda found: found[1] + onix["short_tags"][found[2]], ONIX)
    assert "<a001>Price</a001><a002>03</a002></product>" in short
    assert read(short) == read(ONIX)


def test_gdsn_deletions_and_languages():
    def command(kind, gtin):
        titles = '<descriptionShort languageCode="de">Stift</descriptionShort>'
        titles += '<descriptionShort languageCode="it">Penna</descriptionShort>'
        module = tag("tradeItemDescriptionModule", tradeItemDescriptionInformation=titles)
        dates = tag("tradeItemSynchronisationDates", discontinuedDateTime="2026-05-01T00:00:00")
        item = tag("tradeItem", tag("gtin", gtin), tag("tradeItemInformation", extension=module), dates)
        notification = tag("catalogueItemNotification", catalogueItem=item)
        return tag("transaction", tag("documentCommand", f'<documentCommandHeader type="{kind}"/>', notification))

    kinds = ["ADD", "DELETE", "CORRECT"] * 400  # longer than one chunk of the stream
    rows = read(tag("catalogueItemNotificationMessage", *(command(kind, str(n)) for n, kind in enumerate(kinds))))
    assert [row["mode"] for row in rows] == ["", "delete", ""] * 400
    holds(rows[1], title_de="Stift", title_it="Penna", title_languages="de|it", discontinued="2026-05-01T00:00:00")


@pytest.mark.parametrize(
    ("entry", "expected"),
    [
        ("<id>tag:x</id><g:id>7</g:id>", {"id": "7"}),
        (
            '<id>7</id><link rel="edit" href="/e"/><link href="/7"/><summary>Cup</summary>',
            {"link": "/7", "description": "Cup"},
        ),
        (
            "<id>7</id><summary>a</summary><g:description>b</g:description><g:link>/g</g:link>",
            {"description": "b", "link": "/g"},
        ),
    ],
)
def test_atom_elements_stand_in_for_googles(entry, expected):
    (row,) = read(f'<feed xmlns="http://www.w3.org/2005/Atom" {GOOGLE}><entry>{entry}</entry></feed>')
    holds(row, **{"id": "7", **expected})
    assert not [name for name in row if name.endswith("(2)")]


def test_a_shipping_region_stands_beside_its_country():
    shipping = "<g:shipping><g:country>FR</g:country></g:shipping>"
    shipping += "<g:shipping><g:country>AU</g:country><g:region>NSW</g:region></g:shipping>"
    (row,) = read(f"<rss {GOOGLE}><channel><item><g:id>7</g:id>{shipping}</item></channel></rss>")
    holds(row, **{"shipping/country": "FR|AU", "shipping/region": "|NSW"})
