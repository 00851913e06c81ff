"""Suggestions for unknown values, and the shapes in which people keep a category tree."""

import random

import pytest

from transformations.dictionaries.roles import tree_roles
from transformations.dictionaries.suggesting import Suggester
from transformations.dictionaries.tidying import tidy_tree

OPTIONS = {
    "white": "weiß blanc", "red": "rot rouge", "blue": "blau bleu", "grey": "grau", "black": "schwarz noir",
    "dark blue": "dunkelblau", "leather": "leder", "steel": "stahl", "brass": "messing", "RAL 9010": "", "Klasse A": "",
}  # fmt: skip
SUGGESTED = {
    "reinweiß": "white", "blanche": "white", "Signal-Rot": "red", "shwarz": "black", "navy blue": "blue",
    "dark blue, matt": None, "dark blue matt": "dark blue", "Dunkel-Blau": "dark blue", "schwarz (RAL 9005)": "black",
    "blaugrau": None, "schwarz/taupe": None, "black white": None, "Brot": None, "green": None, "Kunstleder": None,
    "Edelstahl": None, "stainless steel": None, "leather-free": None, "nicht weiß": None, "RAL 9016": None,
    "Klasse B": None, "taupe": None, "bled": None, "-": None, "10": None, "Feder": None, "dunkelgrau": "grey",
}  # fmt: skip


def test_an_option_is_suggested_only_where_it_is_likely():
    spellings = {name: (code,) for code, names in OPTIONS.items() for name in (code, *names.split())}
    suggester = Suggester(spellings, is_tree=False)
    assert {value: suggester.suggest(value) for value in SUGGESTED} == SUGGESTED


def test_a_category_is_suggested_by_the_end_of_a_path():
    spellings = {"Kabel": ("K",), "Cables": ("K",), "Lampen": ("L",), "Zubehör": ("Z1", "Z2")}
    wanted = {
        "Elektro > Lampe": "L", "Installationskabel": "K", "Power cables": "K", "Kabelbinder": None,
        "Zubehör für Kabel": None, "Kabel > Zubehör": None, "Kabel > Sonstiges": None, "Rampen": None,
        "Cables ties": None,
    }  # fmt: skip
    assert {value: Suggester(spellings, is_tree=True).suggest(value) for value in wanted} == wanted


@pytest.mark.parametrize("seed", range(10))
def test_every_shape_gives_the_same_tree(seed):
    chance, paths = random.Random(seed), [("n0",)]
    for number in range(1, 25):
        paths.append((*chance.choice([(), *(path for path in paths if len(path) < 3)]), f"n{number}"))
    paths.sort()
    ids = {path: str(number) for number, path in enumerate(paths, 1)}
    leaves = [path for path in paths if not any(other[:-1] == path for other in paths)]
    shapes = {
        ("ID", "Parent ID", "Name"): [(ids[path], ids.get(path[:-1], "0"), path[-1]) for path in paths],
        ("Kategorie",): [(" > ".join(path),) for path in leaves],
        ("Code", "Pfad"): [(ids[path], " > ".join(path)) for path in paths],
        ("Ebene 1", "Ebene 2", "Ebene 3"): [(*path, "", "")[:3] for path in leaves],
        ("Hauptgruppe", "Gruppe", "Untergruppe"): [(*[""] * (len(path) - 1), path[-1], "", "")[:3] for path in paths],
    }
    for header, rows in shapes.items():
        records = tidy_tree(rows, tree_roles(dict(zip(header, zip(*rows, strict=True), strict=True))))
        labels = {code: label for code, _, label, _ in records} | {"": ""}
        found = sorted((labels[parent], label) for _, parent, label, _ in records)
        assert found == sorted(("", *path)[-2:] for path in paths), header
