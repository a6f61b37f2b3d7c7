"""What every reader of structures and sequences produces."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

MAX_LENGTH = 50_000  # above titin (35,991), and contact indices still fit 16 bits


@dataclass(frozen=True, eq=False)
class Protein:
    """One chain. With neither coordinates nor contacts it is a bare sequence, and ESM predicts contacts."""

    id: str
    sequence: str  # upper case; the 20 standard letters and X, U, O, B, Z
    file: str
    chain: str = ""
    accession: str = ""  # UniProt's, where the file names it
    # C-alpha positions in Å, (frames, residues, 3). One structure is one frame. NaN marks a residue that a
    # frame lacks, which is how overlapping AlphaFold fragments join without a common frame of reference.
    coordinates: NDArray[np.float32] | None = None
    contacts: NDArray[np.int32] | None = None  # a ready-made map, (2, pairs), 0-based, i < j
    plddt: NDArray[np.float32] | None = None  # 0-100 per residue; predicted models only
    numbering: tuple[str, ...] | None = None  # the file's residue numbers with insertion codes, as "52A"

    @property
    def contact_source(self) -> str:
        if self.coordinates is not None:
            return "structure"
        return "predicted" if self.contacts is None else "contact_map"


class Skipped(NamedTuple):
    """An input that was left out."""

    input: str
    reason: str
