"""Proteins from structure files, and structure files from proteins."""

import re
from collections.abc import Iterator
from pathlib import Path

import gemmi
import numpy as np
from numpy.typing import ArrayLike, NDArray

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath, atomic_path
from protgo_lib.proteins.chains import Chain, protein_chains, step_lengths
from protgo_lib.proteins.entries import Entry, find_entries
from protgo_lib.proteins.fragments import ALPHAFOLD_NAME, superposed
from protgo_lib.proteins.mmcif_format import is_mmcif, parse_mmcif
from protgo_lib.proteins.pdb_format import parse_pdb
from protgo_lib.proteins.protein import Protein, Skipped
from protgo_lib.proteins.residues import Trace
from protgo_lib.sources.ids import accession_of, entry_code

# AlphaFold and ColabFold write no header, so only the name tells.
_PREDICTED_NAME = re.compile(
    r"^AF-|^ranked_\d|relaxed_(?:rank|model)|alphafold|esmfold|colabfold", re.IGNORECASE
)


def read_structure(entry: Entry) -> Iterator[Protein | Skipped]:
    with entry.open() as stream:
        text = stream.read()
    return proteins_of(parse_mmcif(text) if is_mmcif(text) else parse_pdb(text), entry)


def proteins_of(trace: Trace, entry: Entry) -> Iterator[Protein | Skipped]:
    """Yield the first model's chains. Later models that hold the same chain are its further frames."""
    models = [chains for model in trace.models if (chains := protein_chains(model, trace.parents))]
    if not models:
        raise ProtgoError("no protein: no amino acid has a C-alpha atom (only DNA, RNA or ligands?)")
    frames: dict[str, list[NDArray[np.float32]]] = {name: [] for name in models[0]}
    strays = set()
    for model in models:
        for name, chain in model.items():
            if name in frames and chain.sequence == models[0][name].sequence:
                frames[name].append(chain.positions)
            else:
                strays.add(name)
    base, is_entry = _base_id(entry.stem, trace)
    for name, chain in models[0].items():
        protein = f"{base}-{name}" if is_entry or len(frames) > 1 else base
        coordinates = _without_copies(np.stack(frames[name]))
        if not np.isfinite(coordinates).all():
            yield Skipped(protein, f"some coordinates are not numbers ({entry.file})")
        elif len(chain.sequence) > 1 and np.median(step_lengths(chain.positions)) < 2:
            yield Skipped(protein, f"its residues lie on top of each other; are they in Å? ({entry.file})")
        else:
            yield Protein(
                protein,
                chain.sequence,
                entry.file,
                chain=name,
                accession=accession_of(base),
                coordinates=coordinates,
                plddt=_plddt(chain, trace, entry.stem),
                numbering=chain.numbering,
            )
    if strays:
        reason = f"later models hold other residues than the first as chain {', '.join(sorted(strays))}"
        yield Skipped(entry.file, f"{reason}; save each as a file of its own to have it read")


def _base_id(stem: str, trace: Trace) -> tuple[str, bool]:
    """Return the id without a chain, and whether it is a PDB entry.

    The name decides, since mutants and models keep the header of the entry that they were made from.
    """
    if alphafold := ALPHAFOLD_NAME.fullmatch(stem):
        return alphafold["protein"].upper(), False
    code = entry_code(stem)
    # 1001.pdb is a serial number, unless its header says otherwise.
    if code and (not stem.isdecimal() or (trace.entry == code and trace.method)):
        return code, True
    return stem, False


def _without_copies(frames: NDArray[np.float32]) -> NDArray[np.float32]:
    """Biological assemblies store rigid copies of a chain as models. They are one structure, not frames."""
    if len(frames) == 1:
        return frames
    radii = np.linalg.norm(frames - frames.mean(axis=1, keepdims=True), axis=2)
    return frames[:1] if np.allclose(radii, radii[0], atol=0.005) else frames


def _plddt(chain: Chain, trace: Trace, stem: str) -> NDArray[np.float32] | None:
    low, high = chain.b_values.min(), chain.b_values.max()
    theoretical = "THEORETICAL" in trace.method.upper()
    if (trace.method and not theoretical) or not 0 <= low <= high <= 100:
        return None
    predicted = trace.predicted or _PREDICTED_NAME.search(stem)
    if high <= 1:  # SWISS-MODEL and some ESMFold files score from 0 to 1; a constant there is a filler
        return chain.b_values * 100 if (predicted or theoretical) and low < high else None
    return chain.b_values if predicted else None


def write_structure(path: StrPath, protein: Protein, values: ArrayLike) -> None:
    """Write a protein with one value per residue in the B column: mmCIF if `path` ends in .cif, else PDB.

    It has all its atoms if its file can be read again, and C-alpha atoms only otherwise.
    """
    if protein.coordinates is None:
        raise ProtgoError(f"{protein.id} has no coordinates to write")
    per_residue = np.asarray(values, dtype=float)
    if per_residue.shape != (len(protein.sequence),):
        raise ValueError(f"expected {len(protein.sequence)} values, got shape {per_residue.shape}")
    as_mmcif = Path(path).suffix.lower() == ".cif"
    positions = superposed(protein.coordinates)
    chain = gemmi.Chain(protein.chain if protein.chain and (as_mmcif or len(protein.chain) == 1) else "A")
    residues = _source_residues(protein.file, positions) or _calpha_residues(protein, positions)
    for residue, value in zip(residues, per_residue, strict=True):
        residue.subchain, residue.entity_id, residue.entity_type = "", "", gemmi.EntityType.Polymer
        for atom in residue:
            atom.b_iso, atom.aniso = value, gemmi.SMat33f(0, 0, 0, 0, 0, 0)
        chain.add_residue(residue)
    structure = gemmi.Structure()
    structure.name = re.sub(r"\s", "_", protein.id)
    structure.add_model(gemmi.Model(1)).add_chain(chain)
    structure.setup_entities()
    structure.assign_label_seq_id(force=True)
    text = structure.make_mmcif_document().as_string() if as_mmcif else structure.make_pdb_string()
    with atomic_path(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def _source_residues(file: str, positions: NDArray[np.float32]) -> list[gemmi.Residue]:
    """Find the residues again by their C-alpha positions, which also shows that the file is unchanged."""
    on_disk = [path for path in (Path(file), *Path(file).parents) if path.is_file()]  # it, or its archive
    entry = next(
        (item for item in find_entries(on_disk) if isinstance(item, Entry) and item.file == file), None
    )
    if entry is None:
        return []
    try:
        with entry.open() as stream:
            text = stream.read()
        if is_mmcif(text):
            structure = gemmi.make_structure_from_block(gemmi.cif.read_string(text)[0])
        else:
            structure = gemmi.read_pdb_string(text, max_line_length=78, split_chain_on_ter=True)
        by_position = {
            np.array(site.atom.pos.tolist(), dtype=np.float32).tobytes(): site.residue
            for site in structure[0].all()
            if site.atom.name == "CA"
        }
        return [by_position[position.tobytes()].clone() for position in positions]
    except (ProtgoError, OSError, RuntimeError, ValueError, LookupError):
        return []


def _calpha_residues(protein: Protein, positions: NDArray[np.float32]) -> list[gemmi.Residue]:
    residues = []
    for index, (letter, position) in enumerate(zip(protein.sequence, positions, strict=True)):
        atom, residue = gemmi.Atom(), gemmi.Residue()
        atom.name, atom.element, atom.pos = "CA", gemmi.Element("C"), gemmi.Position(*position)
        residue.name = gemmi.expand_one_letter(letter, gemmi.ResidueKind.AA)
        number = re.fullmatch(r"(-?\d+)([A-Za-z]?)", protein.numbering[index]) if protein.numbering else None
        residue.seqid = (
            gemmi.SeqId(int(number[1]), number[2] or " ") if number else gemmi.SeqId(index + 1, " ")
        )
        residue.add_atom(atom)
        residues.append(residue)
    return residues
