"""The files that `protgo explain` writes for one protein."""

from pathlib import Path
from urllib.parse import quote

import numpy as np
import pandas as pd
from matplotlib.figure import Figure
from numpy.typing import NDArray

from protgo_lib.files import atomic_path
from protgo_lib.proteins.protein import Protein
from protgo_lib.proteins.structures import write_structure
from protgo_lib.tables import write_tsv

LABELLED_RESIDUES = 5


def write_explanation(
    folder: Path, protein: Protein, term: str, title: str, importance: NDArray[np.float32]
) -> Path:
    """Write a table, a plot and, if there are coordinates, a structure. Return their path without suffix."""
    stem = folder / f"{quote(protein.id, safe='')}_{term.replace(':', '')}"
    positions = np.arange(1, len(importance) + 1)
    table = pd.DataFrame(
        {
            "position": positions,
            "residue_number": [str(number) for number in protein.numbering or positions],
            "residue": list(protein.sequence),
            "importance": importance,
            "scaled": (100 * importance.clip(min=0) / max(importance.max(), 1e-12)).round(2),
        }
    )
    write_tsv(f"{stem}.tsv", table)
    _plot(Path(f"{stem}.svg"), table, title)
    if protein.coordinates is not None:
        write_structure(f"{stem}.cif", protein, table["scaled"].to_numpy())
    return stem


def _plot(path: Path, table: pd.DataFrame, title: str) -> None:
    figure = Figure(figsize=(10, 3), layout="constrained")
    axes = figure.subplots()
    edges = np.arange(len(table) + 1) + 0.5
    axes.stairs(table["importance"].clip(lower=0), edges, fill=True, color="#b2182b")
    axes.stairs(table["importance"].clip(upper=0), edges, fill=True, color="#2166ac")
    # Only the top of each peak is named, or neighbours' labels would overlap.
    nearby = table["importance"].rolling(1 + 2 * (len(table) // 70), center=True, min_periods=1).max()
    for row in table[table["importance"] == nearby].nlargest(LABELLED_RESIDUES, "importance").itertuples():
        label = f" {row.residue}{row.residue_number}"
        axes.annotate(
            label, (row.position, row.importance), ha="center", va="bottom", rotation=90, fontsize=7
        )
    axes.set(
        xlabel="Position in the chain",
        ylabel="Share of the term's logit",
        xlim=(edges[0], edges[-1]),
        ymargin=0.2,
    )
    axes.set_title(title, parse_math=False, fontsize=10)
    axes.spines[["top", "right"]].set_visible(False)
    with atomic_path(path) as temporary:
        figure.savefig(temporary, format="svg", metadata={"Date": None})
