"""Molecular dynamics trajectories and GROMACS coordinates, through mdtraj."""

import ctypes
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.chains import make_whole, step_lengths
from protgo_lib.proteins.entries import MAX_FILE_BYTES, Entry
from protgo_lib.proteins.protein import Protein, Skipped
from protgo_lib.proteins.residues import Model, Site, Trace, spaced_frames
from protgo_lib.proteins.structures import proteins_of
from protgo_lib.sources.streams import check_size

# Those that keep chain ids come first.
TOPOLOGY_SUFFIXES = (".pdb", ".pdb.gz", ".cif", ".cif.gz", ".psf", ".prmtop", ".parm7", ".gro")
ANGSTROMS_PER_NM = 10
CHAIN_BREAK = 5.0  # Å; no bond stretches this far in a simulation


def read_trajectory(entry: Entry) -> Iterator[Protein | Skipped]:
    import mdtraj

    topology_file = Path(entry.file) if entry.kind == "gro" else _topology_beside(entry)
    check_size(topology_file.stat().st_size, MAX_FILE_BYTES)
    with _quiet_stdout():
        topology = mdtraj.load_topology(str(topology_file))
        atoms = [atom for atom in topology.atoms if atom.name == "CA"]
        indices = [atom.index for atom in atoms]
        frames = []
        for frame in _frames(entry, topology, topology_file.name):
            box = frame.unitcell_vectors
            periodic = box is not None and np.linalg.det(box[0]) > 1
            frames.append(
                (frame.xyz[0, indices] * ANGSTROMS_PER_NM, box[0] * ANGSTROMS_PER_NM if periodic else None)
            )
    if not frames:
        raise ProtgoError("the trajectory has no frames")
    # Where the topology marks no chains, a gap is a chain's end: simulated chains lack no residues.
    breaks = np.cumsum([False, *(step_lengths(make_whole(*frames[0])) > CHAIN_BREAK)])
    sites = [_site(atom, int(part)) for atom, part in zip(atoms, breaks, strict=False)]
    return proteins_of(Trace([Model(sites, *frame) for frame in frames]), entry)


def _topology_beside(entry: Entry) -> Path:
    for suffix in TOPOLOGY_SUFFIXES:
        if (path := Path(entry.file).with_name(entry.stem + suffix)).is_file():
            return path
    others = ", ".join(TOPOLOGY_SUFFIXES[1:])
    raise ProtgoError(f"a trajectory needs its topology beside it, as {entry.stem}.pdb (or {others})")


def _frames(entry: Entry, topology: Any, topology_name: str) -> Iterator[Any]:
    import mdtraj

    if entry.kind == "gro":
        trajectory = mdtraj.load(entry.file)
        yield from (trajectory[index] for index in spaced_frames(len(trajectory)))
        return
    with mdtraj.open(entry.file) as stream:
        for index in spaced_frames(len(stream)):
            stream.seek(index)
            try:
                yield stream.read_as_traj(topology, n_frames=1)
            except ValueError as error:
                raise ProtgoError(
                    f"its frames do not fit the {topology.n_atoms:,} atoms of {topology_name} ({error})"
                ) from error


def _site(atom: Any, part: int) -> Site:
    residue = atom.residue
    chain = (residue.chain.chain_id or "").strip()
    return Site(
        chain, residue.segment_id.strip(), str(residue.resSeq), residue.name, False, True, False, part, np.nan
    )


@contextmanager
def _quiet_stdout() -> Iterator[None]:
    """mdtraj's DCD reader prints from C, which would land in a table written to standard output."""
    sys.stdout.flush()
    saved = os.dup(1)
    try:
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), 1)
        yield
    finally:
        ctypes.CDLL(None).fflush(None)
        os.dup2(saved, 1)
        os.close(saved)
