"""What counts as a significant local alignment, and exact Smith-Waterman search with pyopal."""

import math
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pandas as pd
import pyopal
from numpy.typing import ArrayLike, NDArray

from protgo_lib.errors import ProtgoError
from protgo_lib.tables import PAIRS

MAX_EVALUE = 1e-3
BORDERLINE_EVALUE = 1e-2  # searches keep these pairs too
# Fixed, so that whether two proteins are related does not depend on what else is in the dataset.
DATABASE_RESIDUES = 1_000_000
# Karlin-Altschul parameters of BLOSUM62 when a gap of n residues costs 11 + n.
LAMBDA, K = 0.267, 0.041
GAP_OPEN, GAP_EXTEND = 12, 1  # both aligners count the first residue in the opening cost
# Exact search is quadratic; this many residues take about an hour of one core.
MAX_EXACT_RESIDUES = 4_000_000
_RARE_LETTERS = str.maketrans("UO", "CK")


def bit_score(raw_score: ArrayLike) -> NDArray[np.float64]:
    return (LAMBDA * np.asarray(raw_score) - math.log(K)) / math.log(2)


def evalue(bits: ArrayLike, shorter_length: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(shorter_length) * (DATABASE_RESIDUES * np.exp2(-np.asarray(bits, np.float64)))


def alignable(sequence: str) -> str:
    """Replace selenocysteine and pyrrolysine, which BLOSUM62 lacks, by the residues they derive from."""
    return sequence.translate(_RARE_LETTERS)


def protein_aligner() -> pyopal.Aligner:
    return pyopal.Aligner("BLOSUM62", gap_open=GAP_OPEN, gap_extend=GAP_EXTEND)


def align_pair(query: str, target: str) -> tuple[float, float, float, float]:
    """Return identity, query coverage, target coverage and bits of the best local alignment."""
    # Equal-scoring alignments are told apart by direction, so always take the same one.
    swapped = query > target
    first, second = map(alignable, sorted([query, target]))
    (hit,) = protein_aligner().align(first, pyopal.Database([second]), mode="full", algorithm="sw")
    spans = [
        (hit.query_end - hit.query_start + 1) / len(first),
        (hit.target_end - hit.target_start + 1) / len(second),
    ]
    identity = hit.alignment.count("M") / len(hit.alignment)
    return identity, spans[swapped], spans[not swapped], float(bit_score(hit.score))


def search_exactly(queries: Mapping[str, str], targets: Mapping[str, str], threads: int) -> pd.DataFrame:
    """Score every query against every target, and align the significant pairs."""
    names = list(targets)
    lengths = np.array([len(targets[name]) for name in names])
    if lengths.sum() > MAX_EXACT_RESIDUES:
        raise ProtgoError(
            f"{lengths.sum():,} residues are too many for exact alignment (limit {MAX_EXACT_RESIDUES:,}); "
            "install MMseqs2 and set similarity.aligner to mmseqs2"
        )
    database = pyopal.Database([alignable(targets[name]) for name in names])

    def pairs_of(query: str) -> list[tuple]:
        sequence = queries[query]
        hits = protein_aligner().align(alignable(sequence), database, mode="score", algorithm="sw")
        evalues = evalue(bit_score([hit.score for hit in hits]), lengths.clip(max=len(sequence)))
        related = (names[i] for i in np.flatnonzero(evalues <= BORDERLINE_EVALUE))
        return [(query, name, *align_pair(sequence, targets[name])) for name in related if name != query]

    with ThreadPoolExecutor(threads) as pool:
        rows = [row for pairs in pool.map(pairs_of, queries) for row in pairs]
    return pd.DataFrame(rows, columns=PAIRS.names)
