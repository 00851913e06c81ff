"""What a trace keeps of the lists' records, people's choices and categories that feed a column."""

from __future__ import annotations

import json
from collections.abc import Callable
from typing import Any

import numpy as np
import pyarrow as pa

from transformations.classification.deciding import Decided, explanation
from transformations.classification.tutor import Tutor
from transformations.options.classification import ClassificationStep
from transformations.table import arrays
from transformations.table.arrays import Index, Text
from transformations.table.chosen import ChosenFor
from transformations.table.looked_up import Explains, LookedUp
from transformations.table.reference import References

Json = dict[str, Any]


def outlined(lookup: Explains, ids: Index, slot: Callable[[Text], Any]) -> Json:
    """`slot` stores a value for each of these rows, and gives what stands for it."""
    if isinstance(lookup, LookedUp):
        records = lookup.records[lookup.ids.searchsorted(ids)]
        numbers = slot(pa.array(records + 1, mask=records < 0))
        return lookup.described(numbers, lambda text: slot(arrays.taken(text, records)))
    if isinstance(lookup, ChosenFor):
        cells, own = np.unique(lookup.cells[lookup.ids.searchsorted(ids)], return_inverse=True)
        chosen = arrays.texts([json.dumps(lookup.choices_in(cell)) for cell in cells.tolist()])
        return {"list": lookup.list_name, "column": lookup.column, "chosen": slot(arrays.taken(chosen, own))}
    assert isinstance(lookup, Decided)
    decided = lookup.rows.numbers("id")
    rows = np.where(np.isin(ids, decided), decided.searchsorted(ids), -1)
    category, text = (slot(arrays.taken(each, rows)) for each in (lookup.rows.categories, lookup.placed_texts))
    return {"category": category, "text": text, "step": lookup.step.model_dump_json(by_alias=True)}


def explained(outlines: list[Json], references: References | None) -> list[Json] | None:
    """From the outlines with one row's values in them. None if a classifier is needed, and is not to be had."""
    found = []
    for each in outlines:
        if each.get("record"):
            found.append(each)
        elif chosen := json.loads(each.get("chosen", "[]")):
            found.append(each | {"chosen": chosen})
        elif each.get("category"):
            classifier = None
            if each["text"] and references:
                step = ClassificationStep.model_validate_json(each["step"])
                classifier = Tutor.of(step, references).classifier(lambda: None)
            if each["text"] and not classifier:
                return None
            found.append(explanation(each["category"], each["text"], classifier))
    return found
