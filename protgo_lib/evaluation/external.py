"""Scoring any tool's predictions."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np
import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.evaluation.metrics import Scorecard, Truth
from protgo_lib.ontology.graph import ONTOLOGIES, GeneOntology
from protgo_lib.ontology.information import term_table
from protgo_lib.ontology.labels import label_matrix
from protgo_lib.sources.ids import match_ids, require_overlap


def evaluate_predictions(
    predictions: pd.DataFrame,
    labels: pd.DataFrame,
    go: GeneOntology,
    *,
    reference: pd.DataFrame,
    terms: Collection[str] = (),
    official: pd.DataFrame | None = None,
    ic: pd.Series | None = None,
    accretion: pd.Series | None = None,
) -> pd.DataFrame:
    """Return `ontology, metric, value`. Labels are propagated; weights not given come from `reference`.

    A benchmark's `official` labels count as they are in the metrics on the vocabulary, as in its papers.
    """
    proteins = labels["protein"].unique().tolist()
    require_overlap(predictions["protein"], proteins, "the predictions")
    predictions = with_current_terms(predictions, go)
    predictions = predictions.assign(protein=match_ids(predictions["protein"], proteins)).dropna()
    predicted = predictions["term"].unique().tolist()
    if not predicted:
        raise ProtgoError("none of the predicted terms is in the ontology")
    if not terms:
        terms = [term for term in go.closure([*predicted, *labels["term"].unique()]) if not go.is_root(term)]
    vocabulary = term_table(reference, go, min_count=1, fixed_terms=terms).query("in_vocabulary == 1")
    if ic is not None:
        vocabulary = vocabulary.assign(ic=_weights(ic, vocabulary["term"].tolist(), go))

    rows = []
    for ontology in ONTOLOGIES:
        tested, listed, counted = (t[t["ontology"] == ontology] for t in (labels, vocabulary, reference))
        if len(tested) and len(listed):
            called = [term for term in predicted if go.terms[term].ontology == ontology]
            truth = Truth.of(tested, listed, counted, go, called)
            if official is not None:
                as_given = label_matrix(with_current_terms(official, go), truth.proteins, truth.terms)
                truth = replace(truth, vocabulary_matrix=as_given[:, truth.in_vocabulary].toarray())
            if accretion is not None:
                truth = replace(truth, accretion=_weights(accretion, truth.terms, go))
            card = Scorecard(truth, _score_matrix(predictions, truth.proteins, called), called, go)
            rows += [(ontology, *item) for item in card.metrics(np.arange(len(truth.proteins))).items()]
    return pd.DataFrame(rows, columns=["ontology", "metric", "value"])


def with_current_terms(table: pd.DataFrame, go: GeneOntology) -> pd.DataFrame:
    """Put today's ids in the `term` column, and drop the rows that have none."""
    renames = [(term, live) for term in table["term"].unique() for live in go.current(term)]
    renamed = table.rename(columns={"term": "given"}).merge(pd.DataFrame(renames, columns=["given", "term"]))
    return renamed.drop(columns="given")


def _weights(given: pd.Series, terms: list[str], go: GeneOntology) -> np.ndarray:
    """A term that has no weight of its own takes that of an id merged into it, or else 0."""
    merged = with_current_terms(given.rename_axis("term").reset_index(name="weight"), go)
    return given.combine_first(merged.groupby("term")["weight"].min()).reindex(terms, fill_value=0).to_numpy()


def _score_matrix(predictions: pd.DataFrame, proteins: list[str], terms: list[str]) -> np.ndarray:
    """Of several scores for one protein and term, the highest counts."""
    rows = pd.Index(proteins).get_indexer(predictions["protein"])
    columns = pd.Index(terms).get_indexer(predictions["term"])
    known = (rows >= 0) & (columns >= 0)
    matrix = np.zeros((len(proteins), len(terms)), np.float32)
    np.maximum.at(matrix, (rows[known], columns[known]), predictions["score"].to_numpy(np.float32)[known])
    return matrix
