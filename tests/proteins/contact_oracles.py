"""Contacts as protgo finds them, and as two independent methods do."""

from itertools import combinations

import mdtraj
import numpy as np

from protgo_lib.proteins.contacts import contact_pairs


def mdtraj_contacts(trajectory, cutoff=10.0, frame_share=0.5):
    residues = [site.residue.index for site in trajectory.topology.atoms if site.name == "CA"]
    pairs = np.array(list(combinations(residues, 2)))
    distances, _ = mdtraj.compute_contacts(trajectory, pairs, scheme="ca", periodic=False)
    return pairs[(distances * 10 < cutoff).mean(axis=0) >= frame_share].T


def contacts(protein, cutoff=10.0, frame_share=0.5):
    return contact_pairs(protein.coordinates, cutoff=cutoff, frame_share=frame_share)


def close_pairs(positions, cutoff=10.0):
    """Return contacts by brute force."""
    distances = np.linalg.norm(positions[:, None] - positions[None], axis=2)
    return np.array(np.nonzero(np.triu(distances < cutoff, 1)))
