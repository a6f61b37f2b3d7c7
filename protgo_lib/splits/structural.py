"""Finding held-out proteins whose fold is in the training set: a prefilter, then TM-align."""

import re
import shutil
import subprocess
import tempfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pandas as pd
import pyopal
from numpy.typing import NDArray
from scipy.spatial import KDTree
from scoring_matrices import ScoringMatrix

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.proteins.table import read_proteins

Trace = NDArray[np.float32]  # C-alpha positions, (residues, 3)
# A residue's letter tells how far its backbone stretches over four residues, and how buried it is.
SPAN_EDGES = (6.6, 9.0, 11.0, 12.6)  # Å; a helix spans about 6.2, a strand about 13
BURIAL_EDGES = (22, 33, 45)  # C-alpha atoms within 13 Å
LETTERS = "ABCDEFGHIJKLMNOPQRST"


def similar_folds(
    proteins: StrPath, parts: pd.Series, tm_score: float, candidates: int, threads: int
) -> dict[str, str]:
    """Return the held-out proteins that reach `tm_score` against a training protein, with the reason."""
    if not shutil.which("TMalign"):
        raise ProtgoError("the structural split needs the program `TMalign` (Debian: tm-align) on the PATH")
    traces = {p.id: _trace(p.id, p.coordinates) for p in read_proteins(proteins) if p.id in parts.index}
    training = parts.index[parts == "train"].tolist()
    prefilter = FoldPrefilter([traces[name] for name in training])

    def verdict(protein: str) -> str:
        for index in prefilter.best(traces[protein], candidates):
            if (score := tm_align(traces[protein], traces[training[index]])) >= tm_score:
                return f"TM-score {score:.2f} to training protein {training[index]}"
        return ""

    held_out = parts.index[parts != "train"]
    with ThreadPoolExecutor(threads) as pool:
        return {name: why for name, why in zip(held_out, pool.map(verdict, held_out), strict=True) if why}


class FoldPrefilter:
    """Ranks structures by Smith-Waterman over a small structural alphabet, thousands of times faster."""

    def __init__(self, traces: list[Trace]) -> None:
        span, burial = np.divmod(np.arange(len(LETTERS)), len(BURIAL_EDGES) + 1)
        scores = 5 - 3 * abs(span[:, None] - span) - 2 * abs(burial[:, None] - burial)
        self._matrix = ScoringMatrix(scores.tolist(), alphabet=LETTERS)
        self._database = pyopal.Database([_spell(trace) for trace in traces], alphabet=LETTERS)

    def best(self, trace: Trace, count: int) -> NDArray[np.intp]:
        aligner = pyopal.Aligner(self._matrix, gap_open=10, gap_extend=1)
        scores = np.array([hit.score for hit in aligner.align(_spell(trace), self._database, algorithm="sw")])
        return np.argsort(-scores, kind="stable")[:count]


def tm_align(query: Trace, target: Trace) -> float:
    """Return the TM-score, normalised by the query's length."""
    with tempfile.TemporaryDirectory() as folder:
        for name, trace in (("query.pdb", query), ("target.pdb", target)):
            atoms = (
                f"ATOM  {n % 100_000:5d}  CA  GLY A{n % 10_000:4d}    {x:8.3f}{y:8.3f}{z:8.3f}\n"
                for n, (x, y, z) in enumerate((trace - trace.mean(axis=0)).tolist(), 1)
            )
            Path(folder, name).write_text("".join(atoms))
        run = subprocess.run(
            ["TMalign", "query.pdb", "target.pdb"], cwd=folder, capture_output=True, text=True
        )
    if not (score := re.search(r"^TM-score= *([\d.]+)", run.stdout, re.MULTILINE)):
        raise ProtgoError(f"TMalign gave no score: {(run.stderr or run.stdout).strip()[-300:]}")
    return float(score[1])


def _trace(protein: str, coordinates: NDArray[np.float32] | None) -> Trace:
    if coordinates is None:
        raise ProtgoError(f"the structural split needs coordinates, and {protein} has none")
    return coordinates[0][~np.isnan(coordinates[0, :, 0])]


def _spell(trace: Trace) -> str:
    span = np.pad(np.linalg.norm(trace[4:] - trace[:-4], axis=1), 2, mode="edge")
    burial = KDTree(trace).query_ball_point(trace, 13, return_length=True)
    letters = np.digitize(span, SPAN_EDGES) * (len(BURIAL_EDGES) + 1) + np.digitize(burial, BURIAL_EDGES)
    return "".join(LETTERS[letter] for letter in letters)
