"""Term vocabulary, information content and information accretion, all from training labels."""

from collections.abc import Collection, Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.ontology.graph import ONTOLOGIES, GeneOntology
from protgo_lib.ontology.labels import incidence, label_matrix
from protgo_lib.sources.protein_tables import read_terms
from protgo_lib.tables import read_tsv


def read_fixed_terms(files: Sequence[StrPath], go: GeneOntology) -> set[str]:
    """Read a benchmark's own term list, under today's ids."""
    return {live for path in files for term in read_terms(path) for live in go.current(term)}


def term_table(
    labels: pd.DataFrame, go: GeneOntology, *, min_count: int, fixed_terms: Collection[str] = ()
) -> pd.DataFrame:
    """Tabulate each term's count, frequency and IC, and whether models predict it.

    Frequency is among the proteins that have a label in the term's ontology; IC is -log2 of it.
    """
    counts = labels["term"].value_counts()
    terms = sorted({*counts.index, *fixed_terms}, key=lambda t: (ONTOLOGIES.index(go.terms[t].ontology), t))
    table = pd.DataFrame(
        {
            "term": terms,
            "ontology": [go.terms[term].ontology for term in terms],
            "name": [go.terms[term].name for term in terms],
            "count": counts.reindex(terms, fill_value=0).to_numpy(),
        }
    )
    annotated = table["ontology"].map(labels.groupby("ontology")["protein"].nunique())
    table["frequency"] = table["count"] / annotated
    table["ic"] = np.log2(annotated / table["count"].clip(lower=1))  # a listed term may never occur
    predicted = table["term"].isin(fixed_terms) if fixed_terms else table["count"] >= min_count
    table["in_vocabulary"] = predicted.astype(int)
    table = table.dropna()  # listed terms of an ontology in which no training protein is labelled
    if not table["in_vocabulary"].any():
        raise ProtgoError(
            f"no term labels {min_count} training proteins (the commonest labels {table['count'].max()}); "
            "lower vocabulary.min_count or add proteins"
        )
    return table


def read_vocabulary(path: StrPath) -> pd.DataFrame:
    """Return the predicted terms of a written `term_table`, in the order of a model's outputs."""
    table = read_tsv(path, numeric=["count", "frequency", "ic", "in_vocabulary"])
    return table[table.pop("in_vocabulary") == 1].reset_index(drop=True)


def information_accretion(
    labels: pd.DataFrame, go: GeneOntology, terms: Sequence[str]
) -> NDArray[np.float64]:
    """Return -log2 P(term | all its parents) for terms of one ontology, given that ontology's labels.

    One added protein that has every term keeps the value finite for terms unseen in training.
    """
    closure = go.closure(terms)
    proteins = labels["protein"].unique().tolist()
    matrix = label_matrix(labels, proteins, closure).astype(np.int32)
    edges = pd.DataFrame(
        [(parent, term) for term in terms for parent in go.terms[term].parents if not go.is_root(parent)],
        columns=["parent", "term"],
    )
    parents = incidence(edges, closure, terms).astype(np.int32)
    needed = parents.sum(axis=0)
    held = (matrix @ parents).tocoo()
    with_parents = np.bincount(held.col[held.data == needed[held.col]], minlength=len(terms))
    with_parents[needed == 0] = len(proteins)
    with_term = matrix.sum(axis=0)[pd.Index(closure).get_indexer(terms)]
    return np.log2((with_parents + 1) / (with_term + 1))
