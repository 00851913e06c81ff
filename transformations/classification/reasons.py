"""Why a row waits for its category. The faults hold all that the page needs, so it loads no classifier."""

from __future__ import annotations

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from transformations.classification.deciding import Decided
from transformations.classification.examples import FEWEST_EXAMPLES
from transformations.classification.tutor import Tutor
from transformations.classification.waiting import CODE, DETAILS
from transformations.messages.message import Message
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text
from transformations.table.column import Column
from transformations.table.rejects import Fault, quoted

VARIES = "…"


def waiting_faults(decided: Decided, ids: Index, name: str, column: Column, tutor: Tutor) -> list[Fault]:
    """For the column's empty cells. `ids` are the table's."""
    is_waiting = arrays.blank(column.text)
    details = _details(decided, np.isin(decided.rows.numbers("id"), ids[is_waiting]))

    def fault(where: Mask, message: Message, **more: Text) -> Fault:
        rows = is_waiting.copy()
        rows[is_waiting] = where
        own = {key: arrays.kept(text, where) for key, text in (details | more).items()}
        return Fault.of(rows, message, name, column, **own)

    has_text, is_proposed = arrays.filled(details["text"]), arrays.filled(details["first"])
    near, also_near = quoted(details["near"]), quoted(details["also_near"])
    nearest = pc.if_else(pa.array(arrays.filled(details["also_near"])), arrays.joined(near, ", ", also_near), near)
    key = CODE if tutor.quotes_examples else "awaits_category.unquoted"
    proposed = Message(key, name=name, proposal=VARIES, percent=VARIES, nearest=VARIES)
    unknown = "awaits_category.unlike" if decided.classifier else "awaits_category.few_examples"
    return [
        fault(is_proposed, proposed, proposal=quoted(details["first"]), nearest=nearest),
        fault(has_text & ~is_proposed, Message(unknown, name=name, fewest=FEWEST_EXAMPLES)),
        fault(~has_text, Message("awaits_category.no_text", name=name, names=tutor.step.sources)),
    ]


def _details(decided: Decided, waits: Mask) -> dict[str, Text]:
    rows, classifier, proposals = decided.rows.keep(waits), decided.classifier, decided.proposals
    details = dict.fromkeys(DETAILS, arrays.repeated("", len(rows)))
    details |= {"article": rows.articles, "text": rows.texts, "percent": arrays.repeated("0", len(rows))}
    if classifier and proposals:
        own = np.where(decided.is_new, np.cumsum(decided.is_new) - 1, -1)[waits]
        details["percent"] = arrays.as_text(np.append(proposals.percents, 0)[own])
        for names, values, found in (
            (("first", "second", "third"), classifier.categories, proposals.categories),
            (("near", "also_near"), classifier.texts, proposals.nearest),
        ):
            details |= {each: arrays.taken(values, np.append(found[:, n], -1)[own]) for n, each in enumerate(names)}
    return details
