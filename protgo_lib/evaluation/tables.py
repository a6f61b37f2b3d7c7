"""From a model's test scores to its rows of metrics.tsv."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np
import pandas as pd

from protgo_lib.evaluation.metrics import Scorecard, Truth
from protgo_lib.ontology.graph import ONTOLOGIES, GeneOntology
from protgo_lib.scores import Scores

KEYS = ["ontology", "subset", "metric"]
COLUMNS = [*KEYS, "value", "sd", "seeds", "proteins", "terms"]


def metrics_table(
    runs: Sequence[Scores],
    labels: pd.DataFrame,
    training_labels: pd.DataFrame,
    vocabulary: pd.DataFrame,
    subsets: Mapping[str, pd.Series],
    go: GeneOntology,
) -> pd.DataFrame:
    """Return each metric's mean and standard deviation over the runs of one model, one for each seed."""
    rows: list[tuple] = []
    for ontology in ONTOLOGIES:
        tested, terms, reference = (
            t[t["ontology"] == ontology] for t in (labels, vocabulary, training_labels)
        )
        if len(tested) and len(terms):
            truth = Truth.of(tested, terms, reference, go)
            for run in runs:
                rows += _rows(ontology, truth, run, terms["term"].tolist(), subsets, go)
    by_run = pd.DataFrame(rows, columns=[*KEYS, "value", "proteins", "terms"])
    summary = by_run.groupby([*KEYS, "proteins", "terms"], sort=False)["value"]
    return summary.agg(value="mean", sd="std", seeds="count").reset_index()[COLUMNS]


def _rows(
    ontology: str,
    truth: Truth,
    run: Scores,
    terms: list[str],
    subsets: Mapping[str, pd.Series],
    go: GeneOntology,
) -> Iterator[tuple]:
    card = Scorecard(truth, run.select(truth.proteins, terms), terms, go)
    for subset, proteins in subsets.items():
        chosen = np.flatnonzero(pd.Index(truth.proteins).isin(proteins))
        if len(chosen):
            counts = len(chosen), card.matrix[chosen].any(axis=0).sum()
            for metric, value in card.metrics(chosen, run.thresholds[ontology]).items():
                yield ontology, subset, metric, value, *counts
