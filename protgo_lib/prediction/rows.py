"""Which of a protein's scores are reported, and the table that reports them."""

from dataclasses import dataclass

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from protgo_lib.errors import ProtgoError

ROWS = pa.schema(
    [
        ("protein", pa.string()),
        ("term", pa.string()),
        ("score", pa.float32()),
        ("ontology", pa.string()),
        ("name", pa.string()),
        ("ic", pa.float32()),
        ("passes_threshold", pa.bool_()),
        ("contacts", pa.string()),
        ("nearest_training_protein", pa.string()),
        ("identity", pa.float32()),
    ]
)


@dataclass(frozen=True)
class Selection:
    min_score: float | None = None  # by default, each ontology's threshold from validation
    most_specific: bool = False

    def __post_init__(self) -> None:
        if self.min_score is not None and not 0 <= self.min_score <= 1:
            raise ProtgoError(f"the minimum score must lie between 0 and 1, not {self.min_score}")

    def choose(
        self, scores: NDArray[np.float32], thresholds: NDArray[np.float32], ancestry: NDArray
    ) -> NDArray[np.bool_]:
        """`ancestry` is a sparse (terms, terms) matrix that marks each term's ancestors."""
        chosen = scores >= (thresholds if self.min_score is None else np.float32(self.min_score))
        return chosen & ~(chosen @ ancestry) if self.most_specific else chosen
