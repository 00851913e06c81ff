"""Suggested mappings see the unit in a column's name, and convert only that column's values."""

import pytest

from tests.engine.helpers import convert, records, rejected
from tests.engine.test_accepted_mappings import Project, lines
from transformations import Plan
from transformations.suggest.for_supplier import suggest_for_supplier
from transformations.suggest.header_units import split_name
from transformations.suggest.layout import layout_fields
from transformations.suggest.renamed_columns import with_new_names
from transformations.suggest.supplier_steps import Filling, first_steps, with_further_file

KILOS = "Art.-Nr.;Gewicht (kg);Länge [mm];Leistung in kW\n1;1,5;250;1,2\n"
POUNDS = "Item no,weight_lb,Length (in),Leistung (W)\n2,1,2,9\n"
BARE = "sku;weight_g;length;Leistung\n3;7;8;9\n"
FIELDS = [
    {"name": "sku"},
    {"name": "weight_g", "type": "number"},
    {"name": "length", "type": "measure", "unit": "cm"},
    {"name": "Leistung", "type": "measure", "unit": "W"},
]
LAYOUT = {"type": "normalization", "fields": FIELDS}
EXPECTED = {KILOS: ["1", "1500", "25", "1200"], POUNDS: ["2", "453.59237", "5.08", "9"]}


def values(result):
    return [list(row.values()) for row in records(result)]


@pytest.mark.parametrize(
    ("name", "unit"),
    {
        "Gewicht (kg)": "kg",
        "Länge [mm]": "mm",
        "weight_g": "g",
        "weightKg": "kg",
        "Poids en KG": "kg",
        "Fläche (in m²)": "m²",
        "Gewicht/kg": "kg",
        "Gewicht (kg/100)": None,
        "Gewicht/m": None,
        "Preis pro kg": None,
        "price_kg": None,
        "option_a": None,
        "Weight (ton)": None,
    }.items(),
)
def test_the_unit_in_a_name(name, unit):
    found = split_name(name)[1]
    assert (found and found.symbol) == unit


@pytest.mark.parametrize("order", [(KILOS, POUNDS), (POUNDS, KILOS)])
def test_each_of_a_projects_files_is_converted_from_its_own_unit(order):
    project = Project(LAYOUT)
    assert "to g" in next(iter(lines(project.suggest(order[0]))["weight_g"]["conversions"].values()))
    for content in order:
        project.confirm(content)
    assert [values(project.run(content)) for content in order] == [[EXPECTED[content]] for content in order]
    result = project.confirm(BARE, length={"source": "length"}, Leistung={"source": "Leistung"})
    assert '"8" has no unit' in rejected(result)[2]


def test_the_fields_own_unit_is_preferred():
    found = Project(LAYOUT).suggest("sku;Gewicht (kg);Gewicht (g)\n1;1,5;1500\n")
    assert lines(found)["weight_g"]["source"] == "Gewicht (g)"


def fillings(content):
    found = suggest_for_supplier(convert(content).table, layout_fields(Plan.parse({"steps": [LAYOUT]}), ["sku"]))
    names = [column["name"] for column in found["columns"]]
    places = [(line, names.index(line["source"])) for line in found["lines"]]
    return [
        Filling(line, found["columns"][n], unit=line["stated_units"][n] if line["unit"] else "") for line, n in places
    ]


def test_a_suppliers_files_are_converted_also_under_a_new_name():
    steps = with_further_file(first_steps(fillings(KILOS), "first"), fillings(POUNDS), "test", is_update=False)
    assert values(convert(KILOS, steps=[*steps, LAYOUT])) == [EXPECTED[KILOS]]
    assert values(convert(POUNDS, {"separator": ","}, steps=[*steps, LAYOUT])) == [EXPECTED[POUNDS]]
    _, steps = with_new_names(None, steps, {"Gewicht (kg)": "Gew."}, [])
    assert values(convert(KILOS.replace("Gewicht (kg)", "Gew."), steps=[*steps, LAYOUT])) == [EXPECTED[KILOS]]
