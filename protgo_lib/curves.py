"""Counting hits along thresholds and rankings: the arithmetic under both validation and evaluation."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

THRESHOLDS = np.arange(1, 100) / 100
Floats = NDArray[np.floating]
_ROWS_AT_ONCE = 512


@dataclass(frozen=True)
class Sweep:
    """For each protein and threshold, the weight of the terms called, and of those called rightly."""

    called: Floats  # (proteins, thresholds)
    right: Floats
    true: Floats  # (proteins, 1), the weight of all true terms

    @classmethod
    def of(cls, scores: Floats, truth: NDArray[np.bool_], weights: Floats | None = None) -> "Sweep":
        weights = np.ones(scores.shape[1]) if weights is None else weights
        thresholds = THRESHOLDS.astype(scores.dtype)  # or a score of 0.7 in single precision would miss 0.7
        called, right = np.zeros((2, len(scores), len(thresholds)))
        true = np.zeros((len(scores), 1))
        for first in range(0, len(scores), _ROWS_AT_ONCE):
            block = slice(first, first + _ROWS_AT_ONCE)
            rows, columns = np.nonzero(scores[block] >= thresholds[0])
            highest_passed = np.searchsorted(thresholds, scores[block][rows, columns], side="right") - 1
            cells = rows * len(thresholds) + highest_passed
            for total, counted in ((called, 1), (right, truth[block][rows, columns])):
                sums = np.bincount(cells, weights[columns] * counted, total[block].size)
                total[block] = sums.reshape(-1, len(thresholds))[:, ::-1].cumsum(axis=1)[:, ::-1]
            true[block, 0] = truth[block] @ weights
        return cls(called, right, true)

    def __getitem__(self, proteins: NDArray) -> "Sweep":
        return Sweep(self.called[proteins], self.right[proteins], self.true[proteins])

    def precision(self) -> Floats:
        """Average over the proteins with a call."""
        return ratio(ratio(self.right, self.called).sum(axis=0), (self.called > 0).sum(axis=0))

    def recall(self) -> Floats:
        """Average over the proteins with a true term."""
        return ratio(ratio(self.right, self.true).sum(axis=0), (self.true > 0).sum())

    def f1(self) -> Floats:
        precision, recall = self.precision(), self.recall()
        return ratio(2 * precision * recall, precision + recall)


def ratio(top: Floats, bottom: Floats) -> Floats:
    """Divide, with 0 for 0/0."""
    return top / np.where(bottom > 0, bottom, 1)


def average_precision(scores: Floats, truth: NDArray[np.bool_]) -> float:
    """Return the mean precision at the scores of the positives. Ties count together."""
    ranked, positives = np.sort(scores), np.sort(scores[truth])
    true_calls = len(positives) - np.searchsorted(positives, positives)
    return float(np.mean(true_calls / (len(ranked) - np.searchsorted(ranked, positives))))


def term_precisions(scores: Floats, truth: NDArray[np.bool_]) -> Floats:
    """Return the average precision of each column that has a positive."""
    return np.array([average_precision(scores[:, t], truth[:, t]) for t in np.flatnonzero(truth.any(axis=0))])
