"""How sure a proposal is, and how sure it must be to be placed unasked. Both come from the held-out test."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from transformations.table.arrays import Index, Mask

if TYPE_CHECKING:
    from transformations.classification.features import Floats
    from transformations.classification.held_out import HeldOut

# A text that is unknown or torn between two categories is wrong, and a clear one right, however little was tested.
SELF_EVIDENT = np.array([[0, 0], [0.5, 0.5], [1, 0]]), np.array([False, False, True])
NEVER = 2.0
FEWEST_COUNTED = 5
FAIR_SHARE = 0.9  # of a category's proposals that must be right if all categories are equally common


@dataclass(frozen=True)
class Achieved:
    """What a precision gave on held-out examples."""

    precision: float
    tested: int
    percent_placed: int
    percent_right: float | None


@dataclass(frozen=True)
class Calibration:
    curve: Floats  # the factors of the two best scores, the intercept, and the least score that convinces
    doubts: (
        Floats  # for each category: up to which confidence it also takes others' articles, and how often it is right
    )
    confidences: Floats  # of the held-out examples, the surest first
    is_right: Mask
    weights: Floats

    @classmethod
    def of(cls, test: HeldOut, categories: int) -> Calibration:
        from sklearn.linear_model import LogisticRegression

        scores, is_right = np.vstack([test.scores[:, :2], SELF_EVIDENT[0]]), np.append(test.is_right, SELF_EVIDENT[1])
        fitted = LogisticRegression(C=100, max_iter=500).fit(np.sqrt(scores), is_right, [*test.weights, 1, 1, 1])
        # No held-out test sees the categories that have no examples, and the fewer are known, the more there may be.
        curve = np.array([*fitted.coef_[0], fitted.intercept_[0], 0.25 + 0.5 / categories])
        doubts = _doubts(test, _by_scores(curve, test.scores), categories)
        confidences = confidence(curve, doubts, test.proposed, test.scores)
        order = np.argsort(-confidences, kind="stable")
        return cls(curve, doubts, confidences[order], test.is_right[order], test.weights[order])

    def cut(self, precision: float | None) -> float:
        """The least confidence that is placed.

        What it places must be that precise in the test, with one standard error to spare (Wilson's bound). A new
        supplier's rows may all lie just above the cut, so none may be more than twice as likely to be wrong as asked.
        """
        if precision is None:
            return NEVER
        count = np.cumsum(self.weights)
        right = np.cumsum(self.weights * self.is_right) / count
        least = (right + 0.5 / count - np.sqrt(right * (1 - right) / count + 0.25 / count**2)) / (1 + 1 / count)
        floor = max(2 * precision - 1, 0.5)
        is_last_of_equals = np.diff(self.confidences, append=-1) < 0
        fitting = np.flatnonzero((least >= precision) & (self.confidences >= floor) & is_last_of_equals)
        if not len(fitting):
            return NEVER
        is_all = fitting[-1] + 1 == (self.confidences >= floor).sum()
        return floor if is_all else float(self.confidences[fitting[-1]])

    def achieved(self, precision: float) -> Achieved:
        weights = self.weights * (self.confidences >= self.cut(precision))
        right = round(100 * float(np.average(self.is_right, weights=weights)), 1) if weights.any() else None
        return Achieved(precision, len(weights), round(100 * float(weights.sum() / self.weights.sum())), right)


def confidence(curve: Floats, doubts: Floats, proposed: Index, scores: Floats) -> Floats:
    plain, (up_to, share) = _by_scores(curve, scores), doubts[proposed].T
    return np.where(plain <= up_to, np.minimum(plain, share), plain)


def _doubts(test: HeldOut, confidences: Floats, categories: int) -> Floats:
    """A large category takes the articles of a small one that resembles it. The test hardly feels that, but a
    supplier of the small one would, so here each category counts the same."""
    weights = test.weights / np.maximum(np.bincount(test.labels, test.weights), FEWEST_COUNTED)[test.labels]
    doubts, is_right = np.zeros((categories, 2)), test.is_right
    sure = np.flatnonzero(confidences >= FAIR_SHARE)
    for category in np.unique(test.proposed[sure[~is_right[sure]]]):
        own = sure[test.proposed[sure] == category]
        if (share := np.average(is_right[own], weights=weights[own])) < FAIR_SHARE:
            doubts[category] = confidences[own[~is_right[own]]].max(), share
    return doubts


def _by_scores(curve: Floats, scores: Floats) -> Floats:
    best, second, intercept, convincing = curve
    chance = 1 / (1 + np.exp(-(best * np.sqrt(scores[:, 0]) + second * np.sqrt(scores[:, 1]) + intercept)))
    return np.asarray(chance * np.minimum(scores[:, 0] / convincing, 1) ** 2)
