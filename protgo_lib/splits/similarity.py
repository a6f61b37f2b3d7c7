"""Which proteins are related: aligned pairs, redundancy and connected components."""

from collections.abc import Mapping, Sequence

import numpy as np
import pandas as pd
from scipy.sparse.csgraph import connected_components

from protgo_lib.ontology.labels import incidence
from protgo_lib.splits.alignment import BORDERLINE_EVALUE, MAX_EVALUE, evalue, search_exactly
from protgo_lib.splits.mmseqs import search_mmseqs
from protgo_lib.tables import PAIRS

RELATED_COVERAGE = 0.5  # of the shorter sequence
REDUNDANT_COVERAGE = 0.8  # of both
# Aligners differ by about this much on the same pair, so splits also keep apart what falls just short.
IDENTITY_MARGIN, COVERAGE_MARGIN = 0.02, 0.05
_ROUNDING = 1e-6  # pairs are stored in single precision, and 3/10 must count as 30%


def search(
    queries: Mapping[str, str],
    targets: Mapping[str, str],
    *,
    aligner: str,
    threads: int,
    sensitivity: float = 7.5,
) -> pd.DataFrame:
    """Return the significant and borderline alignments between two sets of sequences, as `tables.PAIRS`."""
    if not queries:
        return PAIRS.empty_table().to_pandas()
    if aligner == "mmseqs2":
        return search_mmseqs(queries, targets, threads, sensitivity)
    return search_exactly(queries, targets, threads)


def related_pairs(
    pairs: pd.DataFrame, sequences: Mapping[str, str], identity: float = 0, *, borderline: bool = False
) -> pd.DataFrame:
    """Return `query`, `target`, `identity` for related pairs among these proteins, in both directions."""
    pairs = _among(pairs, sequences, identity - borderline * IDENTITY_MARGIN)
    query_length, target_length = (_lengths(pairs[side], sequences) for side in ("query", "target"))
    coverage = RELATED_COVERAGE - borderline * COVERAGE_MARGIN
    covered = ((query_length <= target_length) & (pairs["query_coverage"] >= coverage)) | (
        (target_length <= query_length) & (pairs["target_coverage"] >= coverage)
    )
    evalues = evalue(pairs["bits"], np.minimum(query_length, target_length))
    significant = evalues <= (BORDERLINE_EVALUE if borderline else MAX_EVALUE)
    return _both_directions(pairs[covered & significant], sequences)


def redundant_proteins(pairs: pd.DataFrame, sequences: Mapping[str, str], identity: float) -> dict[str, str]:
    """Map each protein to drop to the one that stands for it. Longer proteins are kept first."""
    pairs = _among(pairs, sequences, identity)
    covered = pairs[["query_coverage", "target_coverage"]].min(axis=1) >= REDUNDANT_COVERAGE - _ROUNDING
    twins = _both_directions(pairs[covered], sequences).groupby("query")["target"].agg(list).to_dict()
    dropped: dict[str, str] = {}
    for protein in sorted(twins, key=lambda name: (-len(sequences[name]), name)):
        if protein not in dropped:
            dropped.update({twin: protein for twin in twins[protein] if twin not in dropped})
    return dropped


def components(proteins: Sequence[str], links: pd.DataFrame, accessions: pd.DataFrame) -> pd.Series:
    """Name each protein's connected component after its first member.

    Chains of one UniProt entry share their labels, so they are connected even if they do not align.
    """
    accessions = accessions[accessions["protein"].isin(proteins)]
    first_chain = accessions.groupby("accession")["protein"].transform("first")
    same_entry = pd.DataFrame({"query": accessions["protein"], "target": first_chain})
    graph = incidence(pd.concat([links[["query", "target"]], same_entry]), proteins, proteins)
    _, numbers = connected_components(graph, directed=False)
    return pd.Series(proteins, index=proteins).groupby(numbers).transform("min")


def _among(pairs: pd.DataFrame, sequences: Mapping[str, str], identity: float) -> pd.DataFrame:
    names = pd.Index(list(sequences))
    present = (names.get_indexer(pairs["query"]) >= 0) & (names.get_indexer(pairs["target"]) >= 0)
    return pairs[present & (pairs["identity"] >= identity - _ROUNDING)]


def _lengths(proteins: pd.Series, sequences: Mapping[str, str]) -> np.ndarray:
    return proteins.map({name: len(sequence) for name, sequence in sequences.items()}).to_numpy()


def _both_directions(pairs: pd.DataFrame, sequences: Mapping[str, str]) -> pd.DataFrame:
    """Mirror the pairs, and add identical sequences: a short one can miss the E-value against itself."""
    names = pd.Series(list(sequences))
    first = names.groupby(list(sequences.values())).transform("min")
    identical = pd.DataFrame({"query": names, "target": first, "identity": 1.0})[names != first]
    one_way = pd.concat([pairs[identical.columns], identical])
    return pd.concat(
        [one_way, one_way.rename(columns={"query": "target", "target": "query"})], ignore_index=True
    )
