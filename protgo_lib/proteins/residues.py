"""Residue names, and the C-alpha sites that every structure format is reduced to."""

from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

import gemmi
import numpy as np
from numpy.typing import NDArray

MAX_FRAMES = 100

# Each amino acid with the names that Amber, CHARMM and GROMACS give its protonation states.
_NAMES = {
    "A": "ALA",
    "C": "CYS CYX CYM CYN CYSH CYS1 CYS2",
    "D": "ASP ASH ASPH ASPP",
    "E": "GLU GLH GLUH GLUP",
    "F": "PHE",
    "G": "GLY",
    "H": "HIS HID HIE HIP HSD HSE HSP HISA HISB HISD HISE HISH HISP HIS1",
    "I": "ILE",
    "K": "LYS LYN LYP LSN LYSH LYSN",
    "L": "LEU",
    "M": "MET",
    "N": "ASN",
    "P": "PRO",
    "Q": "GLN",
    "R": "ARG ARN ARGN",
    "S": "SER",
    "T": "THR",
    "V": "VAL",
    "W": "TRP",
    "Y": "TYR TYM",
}
STANDARD_LETTERS = {
    terminus + name: letter
    for letter, names in _NAMES.items()
    for name in names.split()
    for terminus in ("", "N", "C")  # Amber's NALA and CALA end a chain
    if len(terminus + name) <= 4
}


class Site(NamedTuple):
    """An atom named CA. It may yet turn out to be a ligand's, or calcium."""

    chain: str
    segment: str
    number: str  # with its insertion code
    residue: str
    alternate: bool  # one of several locations
    polymer: bool  # the file says that it belongs to a polymer
    calcium: bool
    part: int  # counts the TER records above it
    b_value: float


class Model(NamedTuple):
    sites: list[Site]
    positions: NDArray[np.float32]  # (sites, 3), in Å
    box: NDArray[np.float64] | None = None  # the periodic cell's vectors, as rows


@dataclass
class Trace:
    """What a structure file holds, before it is divided into protein chains."""

    models: list[Model]
    entry: str = ""  # the PDB code in its header
    method: str = ""  # as EXPDTA gives it
    predicted: bool = False  # its header names a structure predictor
    parents: dict[str, str] = field(default_factory=dict)  # modified residue → standard residue


@cache
def letter_of(residue: str) -> str:
    """Return an amino acid's letter (its parent's, if it is modified), or "" for any other name."""
    if residue in STANDARD_LETTERS:
        return STANDARD_LETTERS[residue]
    known = gemmi.find_tabulated_residue(residue)
    return (known.one_letter_code.upper().strip() or "X") if known and known.is_amino_acid() else ""


def spaced_frames(count: int) -> list[int]:
    """Return at most MAX_FRAMES evenly spaced indices, from the first frame to the last."""
    return np.linspace(0, count - 1, min(count, MAX_FRAMES)).round().astype(int).tolist()
