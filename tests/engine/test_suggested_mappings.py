"""Suggested mappings: what is proposed, and above all what is not."""

import pytest

from tests.engine.helpers import convert
from transformations import Plan
from transformations.masterdata.schemas import SCHEMAS
from transformations.suggest.for_project import suggest_for_project
from transformations.suggest.mapped import pairs_in_step, suggest_for_list
from transformations.suggest.mappings import Suggester
from transformations.values.meanings import spellings

GTINS = ["4006381333931", "5901234123457", "4012345678901"]
PRICES = ["1,50", "12,00", "7,25"]
CODES = ["A-1", "A-2", "B-7"]
WORDS = ["Bolt", "Nut", "Washer"]
GRAMS = {"name": "weight_g", "from": "Weight kg", "transformations": [{"name": "multiply", "factor": 1000}]}


def table(columns):
    lines = [columns, *zip(*columns.values(), strict=True)]
    return convert("".join("\t".join(line) + "\n" for line in lines), {"separator": "\t", "columns": [None]}).table


def suggest(target, columns, earlier=()):
    return Suggester(table(columns), earlier).suggest([target])[0]


def sources(answer):
    return {entry["target"]: entry["source"] for entry in answer["targets"]}


def test_no_spelling_has_two_meanings():
    seen = {}
    assert [(spelt, key, seen[spelt]) for spelt, key in spellings() if seen.setdefault(spelt, key) != key] == []


@pytest.mark.parametrize(
    ("target", "column", "values"),
    [
        ("sku", "Art.-Nr.", CODES),
        ("sku", "Référence fournisseur", CODES),
        ("sku", "N° d'article", CODES),
        ("article_id1", "Item #", CODES),
        ("Artikelnummer", "supplierArticleId", CODES),
        ("mpn", "Hersteller-Artikelnummer", CODES),
        ("title", "ARTICLE_DETAILS/DESCRIPTION_SHORT", WORDS),
        ("description", "Bezeichnung_DE", WORDS),
        ("gross_price", "Listenpreis", PRICES),
        ("net_price", "Prix HT (€)", PRICES),
        ("price", "Listenpreis", PRICES),
        ("weight_kg", "Poids en kg", PRICES),
        ("size", "GROESSE", CODES),
        ("ean", "Code-barres", GTINS),
        ("ean", "Feld 7", GTINS),
        ("price", "Spalte 3", ["1,50 €", "2 €", "3,10 €"]),
        ("unit", "Spalte 3", ["Stk", "PAK", "Stk"]),
        ("iban", "Konto", ["DE89 3704 0044 0532 0130 00", "GB82WEST12345698765432", ""]),
    ],
)
def test_proposes(target, column, values):
    assert suggest(target, {"x": WORDS, column: values}).source == column


@pytest.mark.parametrize(
    ("target", "column", "values"),
    [
        ("gross_price", "Nettopreis", PRICES),
        ("gross_price", "Listenpreis netto", PRICES),
        ("net_price", "Prix TTC", PRICES),
        ("net_price", "Preis", PRICES),
        ("list_price", "Einkaufspreis", ["1,50 €", "2 €", "3,10 €"]),
        ("price", "EK", PRICES),
        ("price", "Preiseinheit", ["1", "100", "1"]),
        ("price", "Preis %", PRICES),
        ("price", "Preis in Cent", ["150", "200", "310"]),
        ("price", "Preis", ["auf Anfrage", "ja", "nein"]),
        ("price", "Pfand", ["1,50 €", "2 €", "3,10 €"]),
        ("price_eur", "Preis CHF", PRICES),
        ("sku", "Hersteller-Artikelnummer", CODES),
        ("sku", "Kundenartikelnummer", CODES),
        ("sku", "Lieferantennummer", CODES),
        ("sku", "Number of articles", ["1", "2", "3"]),
        ("sku", "Artikelnummer", ["", "", ""]),
        ("mpn", "Lieferanten-Artikelnummer", CODES),
        ("weight_g", "Gewicht kg", PRICES),
        ("net_weight", "Bruttogewicht", PRICES),
        ("description_fr", "Beschreibung DE", WORDS),
        ("order_units", "Verkaufseinheit", ["Stk", "PAK", "Stk"]),
        ("unit", "Form", ["EA", "EA", "EA"]),
        ("ean", "EAN Umkarton", GTINS),
        ("ean", "GLN", GTINS),
        ("ean", "Feld 7", ["4006381333932", "5901234123458", "4012345678902"]),
        ("ean", "Feld 7", GTINS[:1] * 3),
        ("vat_number", "VAT", ["19", "19", "7"]),
    ],
)
def test_does_not_propose(target, column, values):
    assert suggest(target, {"x": WORDS, column: values}).source is None


def test_a_column_with_one_value_among_many_rows_is_not_empty():
    assert suggest("ean", {"x": ["a"] * 1000, "GTIN": ["", GTINS[0], *[""] * 998]}).source == "GTIN"


def test_between_two_likely_columns_a_person_chooses():
    found = suggest("price", {"Nettopreis": PRICES, "Listenpreis": PRICES})
    assert (found.source, found.candidates) == (None, ["Nettopreis", "Listenpreis"])


def test_a_column_that_two_targets_claim_goes_to_neither():
    earlier = [("net_price", "Betrag"), ("gross_price", "Betrag")]
    found = Suggester(table({"x": WORDS, "Betrag": PRICES}), earlier).suggest(["net_price", "gross_price"])
    assert [(entry.source, entry.candidates) for entry in found] == [(None, ["Betrag"])] * 2


def test_earlier_mappings_beat_synonyms_and_carry_over_to_other_names():
    columns, earlier = {"Artikelnummer": CODES, "ZZ_KEY": CODES}, [("sku", "zz_key")]
    assert suggest("sku", columns, earlier).source == "ZZ_KEY"
    assert suggest("article_id1", {"x": WORDS, "ZZ_KEY": CODES}, earlier).source == "ZZ_KEY"


def test_a_converted_column_teaches_nothing():
    step = {"fields": [GRAMS, {"name": "title", "from": "{A} {B}"}, {"name": "sku", "from": "Ref", "aliases": ["No"]}]}
    assert list(pairs_in_step(step)) == [("sku", "Ref"), ("sku", "No")]


def test_an_empty_project_gets_the_organizations_own_names():
    found = table({"Art.-Nr.": CODES, "EAN": GTINS, "Gewicht (kg)": PRICES, "Regal": CODES})
    answer = suggest_for_project(found, Plan(), [("gtin", "Barcode")])
    assert sources(answer) == {"sku": "Art.-Nr.", "gtin": "EAN", "weight_kg": "Gewicht (kg)"}
    assert (answer["columns"][3]["name"], answer["columns"][3]["samples"]) == ("Regal", CODES)


def test_a_projects_steps_say_which_targets_it_needs():
    steps = [
        {"type": "mapping", "fields": [{"name": "sku", "from": "REF"}, {"name": "title", "from": "Text"}]},
        {"type": "extraction", "fields": [{"name": "pack", "from": "title", "pattern": "x"}]},
        {"type": "normalization", "fields": [{"name": "pack"}, {"name": "ean", "type": "gtin"}]},
    ]
    found = table({"Artikelnummer": CODES, "Text": WORDS, "Bezeichnung": WORDS, "GTIN": GTINS, "Farbe": WORDS})
    answer = suggest_for_project(found, Plan.parse({"steps": steps}), [])
    assert sources(answer) == {"sku": "Artikelnummer", "title": "Text", "ean": "GTIN"}
    assert [entry["role"] for entry in answer["targets"]] == ["field", "field", "needed"]


@pytest.mark.parametrize(
    ("field", "column", "is_proposed"),
    [
        (GRAMS, "Gewicht (kg)", True),
        (GRAMS, "Gewicht (g)", False),
        (GRAMS, "weight_g", False),
        ({"name": "price", "from": "Prix net"}, "Nettopreis", True),
        ({"name": "price", "from": "Prix net"}, "Listenpreis", False),
        ({"name": "net_price", "from": "Preis"}, "Listenpreis", False),
    ],
)
def test_a_second_suppliers_column_must_mean_what_the_firsts_did(field, column, is_proposed):
    plan = Plan.parse({"steps": [{"type": "mapping", "fields": [field]}]})
    answer = suggest_for_project(table({"x": WORDS, column: PRICES}), plan, [])
    assert sources(answer) == {field["name"]: column if is_proposed else None}


def test_a_list_gets_suggestions_only_for_what_is_open():
    found = table({"Kd-Nr": CODES, "Firma": WORDS, "PLZ": ["01067"] * 3, "Ort": WORDS, "Titel": WORDS})
    config = {"columns": {"client_id1": "Kundennummer", "city": "'Dresden'"}}
    assert sources(suggest_for_list(found, "customers", config, [])) == {
        "client_id1": "Kd-Nr",
        "company_name": "Firma",
        "zip_code": "PLZ",
    }


@pytest.mark.parametrize("list_type", [name for name, schema in SCHEMAS.items() if schema.columns])
def test_a_file_with_a_lists_own_names_maps_to_itself(list_type):
    columns = SCHEMAS[list_type].columns
    answer = suggest_for_list(table(dict.fromkeys(columns, CODES)), list_type, {}, [])
    assert sources(answer) == {name: name for name in columns}


def test_a_file_without_rows_is_matched_by_its_own_names_only():
    assert sources(suggest_for_project(table({"sku": [], "Preis": []}), Plan(), [])) == {"sku": "sku"}


@pytest.mark.parametrize(
    ("columns", "expected"),
    [
        ({"ean": [""] * 3, "gtin": GTINS}, {"ean": "gtin"}),
        ({"net_list_price": [""] * 3, "net_customer_price": PRICES}, {"net_customer_price": "net_customer_price"}),
        ({"Preis (EUR)": [""] * 3, "Preis3 (EUR)": PRICES}, {"price_eur": "Preis3 (EUR)"}),
        ({"Preis": PRICES, "Preis 2": PRICES}, {"price": "Preis"}),
        ({"Price Jan 2027": PRICES, "Preis 100": PRICES}, {"price": "Price Jan 2027"}),
        ({"Preis 2026": PRICES, "Preis 2027": PRICES}, {"price": None}),
        ({"@id": CODES, "name": WORDS}, {"sku": "@id", "name": "name"}),
        ({"@id": CODES, "Artikelnummer": CODES}, {"sku": "Artikelnummer"}),
    ],
)
def test_a_first_mapping_takes_the_filled_columns(columns, expected):
    assert sources(suggest_for_project(table(columns), Plan(), [])) == expected


@pytest.mark.parametrize(
    ("target", "other", "source"), [("ean", "gtin", "gtin"), ("net_list_price", "net_customer_price", None)]
)
def test_an_empty_column_of_the_same_name_gives_way(target, other, source):
    found = suggest(target, {target: [""] * 3, other: GTINS})
    assert (found.source, found.candidates) == (source, [] if source else [other])
