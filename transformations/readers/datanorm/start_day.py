"""Some files say on which day their prices start. A price that starts later is not today's."""

from __future__ import annotations

import re

import numpy as np

from transformations.context import Context
from transformations.messages.message import Message
from transformations.messages.questions import Answer, Question
from transformations.readers.datanorm.articles import Articles
from transformations.readers.datanorm.prices import Prices
from transformations.readers.datanorm.records import Files
from transformations.table import arrays
from transformations.table.arrays import Mask, Text
from transformations.table.supplied import is_among


def priced_later(files: Files, articles: Articles, changes: Prices, context: Context) -> tuple[Mask, str]:
    """The articles whose prices come from a file that starts later, and the last such day."""
    notes = files.of("C")
    notes = notes.only(arrays.found(notes[2], "^TERMIN") & arrays.found(notes[3], "^[0-9]{8}$"))
    days = [re.sub("(..)(..)(....)", r"\3-\2-\1", day) for day in notes[3].to_pylist()]
    later = notes.files[np.array([day > context.today for day in days], bool)]
    changed = arrays.kept(changes.skus, np.isin(changes.records.files, later))
    return np.isin(articles.files, later) | is_among(articles.cells["sku"], changed), max(days, default="")


def starts_later(skus: Text, prices: Text, day: str) -> Question:
    answers = [
        Answer("nearest", Message("price_out_of_date.nearest"), prices[:3].to_pylist()),
        Answer("empty", Message("answer.no_price")),
    ]
    return Question(Message("price_out_of_date.later", sku=skus[0].as_py(), day=day), "out_of_date", answers)
