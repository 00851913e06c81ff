"""A row needs the attributes of its category, and of those above it."""

from __future__ import annotations

import numpy as np

from transformations.messages.message import Message
from transformations.options.steps import NormalizedField
from transformations.steps.field import Field
from transformations.table import arrays
from transformations.table.arrays import Mask
from transformations.table.rejects import Fault, quoted
from transformations.values.tree import CategoryTree


def check_attributes(field: Field, option: NormalizedField, checked: Mask) -> None:
    if option.tree is None:
        return
    tree = CategoryTree.of(field.context.reference(option.tree), option.tree)
    encoded = arrays.whole(field.column.text).dictionary_encode()
    index, needing = arrays.as_index(encoded.indices), dict[str, list[int]]()
    for position, code in enumerate(encoded.dictionary.to_pylist()):
        for attribute in tree.required.get(code, ()):
            needing.setdefault(field.table.names.find(attribute) or attribute, []).append(position)
    for name, categories in needing.items():
        needs = np.zeros(len(encoded.dictionary), bool)
        needs[categories] = True
        rows, column = needs[index] & checked, field.table.columns.get(name)
        if column is not None:
            rows &= arrays.blank(column.text)
        if not rows.any():
            continue
        about = {"name": name, "field": field.name, "list": option.tree}
        if option.missing_attributes == "notice":
            field.tell(Message("missing_attribute.kept", **about), rows)
            continue
        key = "missing_attribute.no_column" if column is None else "missing_attribute"
        message, codes = Message(key, **about, category="…"), arrays.kept(field.column.text, rows)
        place = (field.name, field.column) if column is None else (name, column)
        field.faults.append(Fault.of(rows, message, *place, category=quoted(codes), code=codes))
