"""Small structure files, written column by column so that no reader under test has a hand in them."""

import io
import tarfile

import numpy as np

from protgo_lib.proteins.inputs import read_inputs
from protgo_lib.proteins.protein import Protein, Skipped

THREE_LETTERS = "ALA CYS ASP GLU PHE GLY HIS ILE LYS LEU MET ASN PRO GLN ARG SER THR VAL TRP TYR"
NAMES = dict(zip("ACDEFGHIKLMNPQRSTVWY", THREE_LETTERS.split(), strict=True))
SEQUENCE = "MKHAYIEKQRDW"


def random_chain(length, seed=0):
    """Return a sequence and a random walk with a protein's 3.8 Å steps."""
    random = np.random.default_rng(seed)
    steps = random.normal(size=(length, 3))
    steps *= 3.8 / np.linalg.norm(steps, axis=1, keepdims=True)
    return "".join(random.choice(list(NAMES), length)), steps.cumsum(axis=0).round(3)


WALK = random_chain(len(SEQUENCE))[1]


def atom(
    residue, number, xyz, *, chain="A", record="ATOM", name=" CA ", alt=" ", b=20.0, segment="", element="C"
):
    digits = str(number).rstrip("ABC")
    x, y, z = xyz
    return (
        f"{record:<6}{1:5} {name}{alt}{residue:>3}".ljust(21)
        + f"{chain:1}{digits:>4}{str(number)[len(digits) :]:1}   {x:8.3f}{y:8.3f}{z:8.3f}"
        + f"  1.00{b:6.2f}      {segment:<4}{element:>2}\n"
    )


def pdb_text(sequence=SEQUENCE, positions=WALK, *, b_values=None, start=1, **fields):
    """`sequence` is a string of letters or a list of residue names."""
    b_values = [20.0] * len(sequence) if b_values is None else b_values
    return "".join(
        atom(NAMES.get(residue, residue), number, xyz, b=b, **fields)
        for number, (residue, xyz, b) in enumerate(zip(sequence, positions, b_values, strict=True), start)
    )


def models_text(models):
    return "".join(f"MODEL     {number:4}\n{text}ENDMDL\n" for number, text in enumerate(models, 1))


def mmcif_text(chains, header=""):
    """`chains` maps a chain id to its sequence and positions."""
    tags = "group_PDB id type_symbol label_atom_id label_alt_id label_comp_id label_asym_id label_seq_id"
    tags += " Cartn_x Cartn_y Cartn_z occupancy B_iso_or_equiv auth_seq_id auth_asym_id"
    rows = [
        f"ATOM {number} C CA . {NAMES[letter]} L{chain} {number} {x} {y} {z} 1 {number} {number} {chain}\n"
        for chain, (sequence, positions) in chains.items()
        for number, (letter, (x, y, z)) in enumerate(zip(sequence, positions, strict=True), 1)
    ]
    return f"data_test\n{header}loop_\n" + "".join([*(f"_atom_site.{tag}\n" for tag in tags.split()), *rows])


def write_tar(path, members, mode="w"):
    with tarfile.open(path, mode) as archive:
        for name, content in members.items():
            member = tarfile.TarInfo(name)
            member.size = len(content.encode())
            archive.addfile(member, io.BytesIO(content.encode()))
    return path


def read(*paths, min_length=1, workers=1):
    """Return proteins by id, and the reasons for what was left out, one a line."""
    items = list(read_inputs(paths, min_length=min_length, workers=workers))
    proteins = {item.id: item for item in items if isinstance(item, Protein)}
    return proteins, "\n".join(f"{item.input}: {item.reason}" for item in items if isinstance(item, Skipped))


def read_text(folder, text, name="model.pdb"):
    (folder / name).write_bytes(text.encode())
    return read(folder / name)


def sequences(proteins):
    return {name: protein.sequence for name, protein in proteins.items()}
