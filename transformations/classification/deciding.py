"""Gives rows their categories: from memory, or by a proposal that is sure enough."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pyarrow.compute as pc

from transformations.classification.assignments import Assignments
from transformations.classification.tutor import Tick, Tutor
from transformations.options.classification import ClassificationStep
from transformations.table import arrays
from transformations.table.arrays import Index, Mask, Text

if TYPE_CHECKING:
    from transformations.classification.classifier import Classifier, Proposals


@dataclass(frozen=True, eq=False)
class Decided:
    step: ClassificationStep
    rows: Assignments  # in the table's order; a row without a category waits
    is_new: Mask  # it has a text, and was given no category before
    is_known: Mask  # by its key
    classifier: Classifier | None
    proposals: Proposals | None  # for the new rows

    @property
    def is_placed(self) -> Mask:
        return self.is_new & arrays.filled(self.rows.categories)

    @property
    def is_kept(self) -> Mask:
        return ~self.is_new & arrays.filled(self.rows.categories)

    @property
    def is_to_remember(self) -> Mask:
        """An article that got its category by its text keeps it when that text changes."""
        return self.is_placed | (self.is_kept & ~self.is_known & arrays.filled(self.rows.articles))

    @property
    def placed_texts(self) -> Text:
        """Empty for the rows that the classifier did not place."""
        return arrays.chosen(self.is_placed, self.rows.texts, "")

    def explain(self, row_id: int) -> dict[str, Any] | None:
        row = np.flatnonzero(self.rows.numbers("id") == row_id)
        if not len(row) or not (category := self.rows.categories[row[0]].as_py()):
            return None
        return explanation(category, self.rows.texts[row[0]].as_py(), self.classifier if self.is_new[row[0]] else None)


def explanation(category: str, text: str, placed_by: Classifier | None) -> dict[str, Any]:
    """The nearest articles of a placed row are found only when someone asks."""
    if placed_by is None:
        return {"category": category, "percent": None, "nearest": []}
    proposal = placed_by.propose(arrays.texts([text]), explained_below=np.inf)
    nearest = [placed_by.texts[example].as_py() for example in proposal.nearest[0] if example >= 0]
    return {"category": category, "percent": int(proposal.percents[0]), "nearest": nearest}


def decide(ids: Index, articles: Text, texts: Text, precision: float | None, tutor: Tutor, tick: Tick) -> Decided:
    found, is_known = _remembered(articles, texts, precision, tutor)
    is_new = ~arrays.filled(found) & arrays.filled(texts)
    classifier, proposals = tutor.classifier(tick) if is_new.any() else None, None
    if classifier:
        cut = classifier.calibration.cut(precision)
        proposals = tutor.propose(classifier, arrays.kept(texts, is_new), cut, tick)
        best = np.where(proposals.confidences >= cut, proposals.categories[:, 0], -1)
        found = arrays.replaced(found, is_new, arrays.taken(classifier.categories, best))
    return Decided(tutor.step, Assignments.of(ids, articles, texts, found), is_new, is_known, classifier, proposals)


def _remembered(articles: Text, texts: Text, precision: float | None, tutor: Tutor) -> tuple[Text, Mask]:
    """What a person confirmed goes first. What was placed unasked holds for as long as the step may place."""
    found, is_known = arrays.repeated("", len(texts)), np.zeros(len(texts), bool)
    if len(texts):
        for earlier in filter(len, [tutor.confirmed, tutor.placed] if precision else [tutor.confirmed]):
            is_known |= arrays.filled(by_key := earlier.of_articles(articles))
            for categories in (by_key, earlier.of_texts(texts)):
                found = pc.if_else(pc.equal(found, ""), categories, found)
    return found, is_known
