"""Dividing a model's C-alpha sites into protein chains."""

from collections import Counter
from collections.abc import Mapping
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from protgo_lib.proteins.residues import Model, Site, letter_of

MAX_BOND = 4.3  # Å between the C-alpha atoms of bonded residues: 3.8 as a rule, 2.9 across a cis bond
MIN_PEPTIDE = 4  # fewer bonded residues outside the polymer, such as glutathione's three, are a ligand
CALCIUM_NAMES = frozenset(["CA", "CAL", "CA2", "CA2+"])


class Chain(NamedTuple):
    sequence: str
    numbering: tuple[str, ...]
    positions: NDArray[np.float32]
    b_values: NDArray[np.float32]


def protein_chains(model: Model, parents: Mapping[str, str]) -> dict[str, Chain]:
    """Return the model's protein chains by name, in the order of the file."""
    candidates = _one_per_residue(model.sites)
    if not candidates:
        return {}
    sites = [model.sites[index] for index in candidates]
    positions = make_whole(model.positions[candidates], model.box)
    letters = [letter_of(site.residue) or letter_of(parents.get(site.residue, "")) for site in sites]
    bonded = [False, *(step_lengths(positions) <= MAX_BOND).tolist()]
    kept = _in_polymer(sites, letters, bonded)
    groups = _group(sites, bonded, list(compress(range(len(sites)), kept)))
    names = _names([sites[group[0]] for group in groups])
    return {
        name: Chain(
            "".join([letters[index] or "X" for index in group]),
            tuple([sites[index].number for index in group]),
            positions[group],
            np.array([sites[index].b_value for index in group], dtype=np.float32),
        )
        for name, group in zip(names, groups, strict=True)
    }


def step_lengths(positions: NDArray[np.float32]) -> NDArray[np.float32]:
    return np.linalg.norm(np.diff(positions, axis=0), axis=1)


def make_whole(positions: NDArray[np.float32], box: NDArray[np.float64] | None) -> NDArray[np.float32]:
    """Put each residue in the periodic image nearest the one before, if a bond crosses a wall of the box."""
    if box is None:
        return positions
    shifts = np.round(np.diff(positions, axis=0) @ np.linalg.inv(box))
    whole = positions.copy()
    whole[1:] -= np.cumsum(shifts, axis=0) @ box
    return whole if (shifts.any(axis=1) & (step_lengths(whole) <= MAX_BOND)).any() else positions


def _one_per_residue(sites: list[Site]) -> list[int]:
    """Drop calcium, and all but the first location or residue type at a position."""
    kept: list[int] = []
    placed = set()
    for index, site in enumerate(sites):
        if site.residue in CALCIUM_NAMES or (site.calcium and not letter_of(site.residue)):
            continue
        position = site[:3]
        if site.alternate:
            if (position, site.part) in placed:
                continue
            placed.add((position, site.part))
        if not kept or position != sites[kept[-1]][:3] or site.part != sites[kept[-1]].part:
            kept.append(index)
    return kept


def _in_polymer(sites: list[Site], letters: list[str], bonded: list[bool]) -> list[bool]:
    """Keep the bonded runs that hold a declared amino acid or are long. Free amino acids and ligands go."""
    runs = np.cumsum(np.logical_not(bonded))
    declared = np.bincount(
        runs, [site.polymer and bool(letter) for site, letter in zip(sites, letters, strict=True)]
    )
    return ((declared > 0) | (np.bincount(runs) >= MIN_PEPTIDE))[runs].tolist()


def _group(sites: list[Site], bonded: list[bool], indices: list[int]) -> list[list[int]]:
    """Gather sites by chain id. Where ids are blank or reused, a break with another sign starts a chain."""
    groups: list[list[int]] = []
    latest: dict[str, tuple[list[int], set[str]]] = {}
    for index in indices:
        site = sites[index]
        group, numbers = latest.get(site.chain) or ([], set())
        if group and not (bonded[index] and group[-1] == index - 1):
            before = sites[group[-1]]
            if (
                site.number in numbers
                or site.segment != before.segment
                or (not site.chain and site.part != before.part)
            ):
                group, numbers = [], set()
        if not group:
            groups.append(group)
            latest[site.chain] = group, numbers
        group.append(index)
        numbers.add(site.number)
    return groups


def _names(starts: list[Site]) -> list[str]:
    """Name chains by id, else by segment, else by order; a repeated name becomes `PROA`, `PROA.2`."""
    uses = Counter(site.chain for site in starts)
    names = []
    repeats: Counter[str] = Counter()
    for order, site in enumerate(starts):
        by_segment = site.segment and len(starts) > 1 and (not site.chain or uses[site.chain] > 1)
        name = site.segment if by_segment else site.chain or chr(ord("A") + order % 26)
        repeats[name] += 1
        names.append(name if repeats[name] == 1 else f"{name}.{repeats[name]}")
    return names
