"""The nearest training protein: retrieved by embedding, then confirmed by alignment."""

from collections.abc import Sequence

import numpy as np
import pyopal
from numpy.typing import NDArray
from sklearn.neighbors import NearestNeighbors

from protgo_lib.splits import alignment
from protgo_lib.splits.similarity import RELATED_COVERAGE
from protgo_lib.training.reference import Reference

CANDIDATES = 16
# Tracing an alignment takes memory for every pair of residues, so longer ones are judged by their end.
MAX_TRACED = 5000


class Neighbours:
    def __init__(self, reference: Reference) -> None:
        self._reference = reference
        means = reference.means.astype(np.float32)
        # Standardised, or a few large channels of ESM would decide every distance.
        self._centre, self._spread = means.mean(axis=0), means.std(axis=0) + 1e-6
        count = min(CANDIDATES, len(means))
        self._index = NearestNeighbors(n_neighbors=count, algorithm="brute").fit(self._directions(means))
        self._aligner = alignment.protein_aligner()

    def nearest(self, sequences: Sequence[str], means: NDArray[np.floating]) -> list[tuple[str, float]]:
        """Return a training protein and its identity for each sequence. Identity is 0 without a relative."""
        candidates = self._index.kneighbors(self._directions(means), return_distance=False)
        return [self._best(sequence, row) for sequence, row in zip(sequences, candidates, strict=True)]

    def _directions(self, means: NDArray[np.floating]) -> NDArray[np.float32]:
        standard = (means.astype(np.float32) - self._centre) / self._spread
        return standard / np.linalg.norm(standard, axis=1, keepdims=True).clip(min=1e-6)

    def _best(self, query: str, candidates: NDArray[np.intp]) -> tuple[str, float]:
        names, targets = (
            [column[i] for i in candidates]
            for column in (self._reference.proteins, self._reference.sequences)
        )
        if query in targets:
            return names[targets.index(query)], 1.0
        database = pyopal.Database(list(map(alignment.alignable, targets)))
        hits = self._aligner.align(alignment.alignable(query), database, mode="end", algorithm="sw")
        for hit in sorted(hits, key=lambda hit: -hit.score):
            target = targets[hit.target_index]
            if (
                alignment.evalue(alignment.bit_score(hit.score), min(len(query), len(target)))
                > alignment.MAX_EVALUE
            ):
                continue
            pair = _traced(query, hit.query_end), _traced(target, hit.target_end)
            identity, *coverages, _ = alignment.align_pair(*pair)
            if coverages[len(pair[1]) < len(pair[0])] >= RELATED_COVERAGE:
                return names[hit.target_index], identity
        return names[0], 0.0


def _traced(sequence: str, alignment_end: int) -> str:
    start = max(0, min(alignment_end + 1, len(sequence)) - MAX_TRACED)
    return sequence[start : start + MAX_TRACED]
