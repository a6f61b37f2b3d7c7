"""A large dataset made from a real one by mutation. It measures cost, and says nothing about accuracy."""

import io
import tarfile
from collections.abc import Sequence
from pathlib import Path

import gemmi
import numpy as np
import pandas as pd

from protgo_lib.proteins.protein import Protein
from protgo_lib.sources.labels import read_labels
from protgo_lib.tables import write_tsv

MUTATED_SHARES = (0.2, 0.9)  # from close relatives to sequences that no longer align


def write_mutants(proteins: Sequence[Protein], labels: str, count: int, folder: Path) -> None:
    """Each mutant keeps its parent's coordinates and labels. New residues follow the set's composition."""
    rng = np.random.default_rng(0)
    background = np.array(list("".join(protein.sequence for protein in proteins)))
    names = {
        letter: gemmi.expand_one_letter(letter, gemmi.ResidueKind.AA) for letter in np.unique(background)
    }
    parents = [proteins[n] for n in np.resize(rng.permutation(len(proteins)), count).tolist()]
    folder.mkdir(parents=True, exist_ok=True)
    with tarfile.open(folder / "structures.tar", "w") as archive:
        for number, parent in enumerate(parents):
            assert parent.coordinates is not None
            letters = np.array(list(parent.sequence))
            changed = rng.random(len(letters)) < rng.uniform(*MUTATED_SHARES)
            letters[changed] = rng.choice(background, changed.sum())
            text = "".join(
                f"ATOM  {n:5d}  CA  {names[letter]} A{n:4d}    {x:8.3f}{y:8.3f}{z:8.3f}  1.00  0.00\n"
                for n, (letter, (x, y, z)) in enumerate(
                    zip(letters, parent.coordinates[0].tolist(), strict=True), 1
                )
            ).encode()
            member = tarfile.TarInfo(f"mutant{number}.pdb")
            member.size = len(text)
            archive.addfile(member, io.BytesIO(text))
    family = pd.DataFrame(
        {"mutant": [f"mutant{n}" for n in range(count)], "protein": [p.id for p in parents]}
    )
    inherited = family.merge(read_labels(labels))
    write_tsv(folder / "labels.tsv", inherited[["mutant", "term"]].rename(columns={"mutant": "protein"}))
