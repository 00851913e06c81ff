"""What each column of someone's list of options or categories is for, as far as its name and values tell."""

from __future__ import annotations

import re
from collections.abc import Mapping, Sequence
from enum import StrEnum

from transformations.names import fold

Columns = Mapping[str, Sequence[str]]


class Role(StrEnum):
    UNUSED = "unused"
    VALUE = "value"
    SYNONYMS = "synonyms"
    CODE = "code"
    PARENT = "parent"
    LABEL = "label"
    LEVEL = "level"  # a whole path, or one of several columns from the top down
    REQUIRED = "required"


# The first that fits a name counts, so "parent code" is a parent.
TREE_WORDS = {
    Role.PARENT: r"parent|eltern|vater|mutter|übergeordnet|uebergeordnet|mère",
    Role.REQUIRED: r"requi|pflicht|mandatory|obligat|attribut|merkmal",
    Role.CODE: r"code|(?<![a-z])id$|nr\.?$|nummer|number|key|schlüssel",
    Role.LEVEL: r"level|ebene|niveau|stufe|path|pfad|chemin|(haupt|ober|unter|sub|main|sous).?(gr|kat|cat)",
    Role.LABEL: r"label|name|bezeichnung|libell|nom|tit|text",
}
SYNONYM_WORDS = r"synonym|alias|spelling|schreibweise|alternativ|other|weitere|^(de|en|fr|it|es|nl)$|[ _-](de|en|fr)$"


def option_roles(columns: Columns) -> list[Role]:
    """The value is the first column of words that are all there and all differ."""
    fits = [name for name, values in columns.items() if all(values) and len(set(values)) == len(values)]
    worded = [name for name in fits if not all(value.isdecimal() for value in columns[name])]
    value = (worded or fits or list(columns))[0]
    return [
        Role.VALUE if name == value else Role.SYNONYMS if re.search(SYNONYM_WORDS, fold(name)) else Role.UNUSED
        for name in columns
    ]


def tree_roles(columns: Columns) -> list[Role]:
    roles: dict[str, Role] = {}
    for name, values in columns.items():
        named = next((role for role, words in TREE_WORDS.items() if re.search(words, fold(name))), Role.UNUSED)
        role = Role.LEVEL if named != Role.PARENT and any(" > " in value for value in values) else named
        roles[name] = role if role == Role.LEVEL or role not in roles.values() else Role.UNUSED
    unused = [name for name, role in roles.items() if role == Role.UNUSED]
    if Role.PARENT in roles.values():
        roles |= {name: Role.UNUSED for name, role in roles.items() if role == Role.LEVEL}
        if Role.CODE not in roles.values():
            named_by = [name for name, role in roles.items() if role == Role.LABEL]
            roles |= dict.fromkeys((named_by or unused)[:1], Role.CODE)
    elif Role.LEVEL in roles.values():
        roles |= {name: Role.LEVEL for name in unused if re.search("gr[ou]|[ck]at[eé]gor", fold(name))}
    elif Role.CODE not in roles.values():
        roles |= {name: Role.LEVEL for name, role in roles.items() if role in (Role.UNUSED, Role.LABEL)}
    return list(roles.values())
