"""The metrics of one ontology. docs/metrics.md defines them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protgo_lib.curves import THRESHOLDS, Floats, Sweep, average_precision, ratio, term_precisions
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.information import information_accretion
from protgo_lib.ontology.labels import label_matrix


@dataclass(frozen=True)
class Truth:
    """One ontology's true terms, for the proteins that have any."""

    proteins: list[str]
    terms: list[str]  # every term that is true or can be predicted, ancestors included
    matrix: NDArray[np.bool_]
    in_vocabulary: NDArray[np.bool_]
    vocabulary_matrix: NDArray[np.bool_]
    ic: Floats
    accretion: Floats

    @classmethod
    def of(
        cls,
        labels: pd.DataFrame,
        vocabulary: pd.DataFrame,
        reference: pd.DataFrame,
        go: GeneOntology,
        predicted: Sequence[str] = (),
    ) -> "Truth":
        """Take propagated labels, the vocabulary, the labels that set the weights, and any further terms."""
        proteins, listed = sorted(labels["protein"].unique()), set(vocabulary["term"])
        closure = go.closure([*listed, *predicted, *labels["term"].unique()])
        terms = [term for term in closure if term in listed or not go.is_root(term)]
        matrix = label_matrix(labels, proteins, terms).toarray()
        in_vocabulary = np.array([term in listed for term in terms])
        return cls(
            proteins,
            terms,
            matrix,
            in_vocabulary,
            matrix[:, in_vocabulary],
            vocabulary.set_index("term")["ic"].reindex(terms, fill_value=0).to_numpy(),
            information_accretion(reference, go, terms),
        )


class Scorecard:
    """One set of predictions against the truth, from which any subset of proteins can be scored."""

    def __init__(self, truth: Truth, scores: Floats, terms: Sequence[str], go: GeneOntology) -> None:
        """`scores` has a row for each of the truth's proteins, and a column for each of `terms`."""
        raised = go.raise_scores(scores, terms, truth.terms)
        self.scores, self.matrix = raised[:, truth.in_vocabulary], truth.vocabulary_matrix
        self.extended = Sweep.of(raised, truth.matrix)
        self.by_accretion = Sweep.of(raised, truth.matrix, truth.accretion)
        self.on_vocabulary = Sweep.of(self.scores, self.matrix)
        self.by_ic = Sweep.of(self.scores, self.matrix, truth.ic[truth.in_vocabulary])

    def metrics(self, proteins: NDArray, threshold: float | None = None) -> dict[str, float]:
        """Score the chosen rows. A metric that they leave undefined is left out."""
        extended, on_vocabulary = self.extended[proteins], self.on_vocabulary[proteins]
        scores, matrix = self.scores[proteins], self.matrix[proteins]
        values = {"fmax": extended.f1().max(), "smin": _smin(self.by_accretion[proteins])}
        if matrix.any():
            values |= {
                "fmax_vocabulary": on_vocabulary.f1().max(),
                "fmax_micro": _pooled_f1(on_vocabulary).max(),
                "aupr_macro": term_precisions(scores, matrix).mean(),
                "aupr_micro": average_precision(scores.ravel(), matrix.ravel()),
                "smin_normalized": _normalized_smin(self.by_ic[proteins]),
            }
        if matrix.any() and not matrix.all():
            values["auc_micro"] = _auc(scores[matrix], scores[~matrix])
        if threshold is not None:
            at = np.abs(THRESHOLDS - threshold).argmin()
            values |= {"f_at_threshold": extended.f1()[at], "coverage": (extended.called[:, at] > 0).mean()}
        return {name: float(value) for name, value in values.items()}


def _pooled_f1(sweep: Sweep) -> Floats:
    return ratio(2 * sweep.right.sum(axis=0), sweep.called.sum(axis=0) + sweep.true.sum())


def _smin(sweep: Sweep) -> float:
    return np.hypot((sweep.true - sweep.right).mean(axis=0), (sweep.called - sweep.right).mean(axis=0)).min()


def _normalized_smin(sweep: Sweep) -> float:
    union = sweep.true + sweep.called - sweep.right
    shares = Sweep(*(ratio(weight, union) for weight in (sweep.called, sweep.right, sweep.true)))
    return _smin(shares[sweep.true[:, 0] > 0]) if sweep.true.any() else 0.0


def _auc(positives: Floats, negatives: Floats) -> float:
    ranked = np.sort(negatives)
    below = np.searchsorted(ranked, positives, side="left") + np.searchsorted(ranked, positives, side="right")
    return float(below.mean() / (2 * len(ranked)))
