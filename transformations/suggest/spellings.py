"""Proposes one spelling for the many in which suppliers write a unit or a currency."""

from __future__ import annotations

from collections.abc import Sequence

from transformations.values.meanings import spelling

# The first of each is the one that SDM proposes, unless the organization uses another.
SAME = (
    "PCE C62 H87 pc pcs piece pieces ea each st stk stck stück pièce pièces",
    "MTR m meter metre mètre lfm",
    "KGM kg kilo kilogram kilogramm",
    "LTR l liter litre",
    "SET satz jeu",
    "PR pair paar paire",
    "PK pack pck pak packung paquet",
    "BX box boîte",
    "CT karton carton kar ktn",
    "RO roll rolle rol rouleau",
    "PF pal pallet palette",
    "EUR € euro",
    "GBP £",
)
GROUPS = {spelling(word): group.split() for group in SAME for word in group.split()}


def usual_spellings(values: Sequence[str], preferred: Sequence[str] = ()) -> dict[str, str]:
    """For the values that SDM knows. `preferred` are the spellings that the organization has already."""
    found = {}
    for value in values:
        if group := GROUPS.get(spelling(value)):
            found[value] = next((own for own in preferred if GROUPS.get(spelling(own)) == group), group[0])
    return found
