"""Where one listed id's structure is, at the PDB, AlphaFold DB and SWISS-MODEL."""

import gzip
import json
import re
from collections.abc import Iterable
from functools import partial
from pathlib import Path

import gemmi

from protgo_lib.sources.downloads import checks
from protgo_lib.sources.downloads.client import Client, Remote
from protgo_lib.sources.downloads.plan import Source
from protgo_lib.sources.downloads.transfer import UnavailableError
from protgo_lib.sources.ids import ACCESSION

# Only what these capture reaches a URL or a file name.
PDB_CHAIN = re.compile(r"(pdb_[0-9a-z]{8}|[0-9][0-9a-z]{3})(?:[-_.:]\w+)?", re.IGNORECASE | re.ASCII)
ACCESSION_OR_ISOFORM = re.compile(rf"({ACCESSION}(?:-[0-9]{{1,3}})?)", re.IGNORECASE | re.ASCII)
ACCESSION_AND_CHAIN = re.compile(rf"({ACCESSION})-\w{{1,4}}", re.ASCII)
WORD_LENGTH = 5


def locate(source: Source, ids: Iterable[str], client: Client) -> tuple[dict[str, Remote], list[str]]:
    """Return the files to fetch, by the name that gives the readers the listed id, and the malformed ids."""
    service, chain_suffix = source["source"], source.get("chain_suffix", False)
    pattern = PDB_CHAIN if service == "pdb" else ACCESSION_AND_CHAIN if chain_suffix else ACCESSION_OR_ISOFORM
    remotes, malformed = {}, []
    for listed in ids:
        match = pattern.fullmatch(listed)
        if not match:
            malformed.append(listed)
            continue
        if service == "pdb":
            name = f"{match[1].lower()}.cif.gz"
            remote = Remote("pdb", name, checks.MMCIF, convert=_unless_obsolete)
        elif service == "alphafold":
            model = f"AF-{match[1].upper()}-F1-model_v{client.settings['alphafold_version']}.cif"
            name = f"{listed}.cif.gz" if chain_suffix else f"{model}.gz"
            remote = Remote("alphafold", model, checks.MMCIF, convert=_compressed)
        else:
            accession = match[1].upper()
            name = f"{listed if chain_suffix else accession}.pdb.gz"
            own_chain = partial(_own_chain, client, accession)
            remote = _swissmodel(f"{accession}.pdb", checks.PDB_FORMAT, convert=own_chain)
        remotes[name] = remote
    return remotes, malformed


def _swissmodel(name: str, check: checks.Check, convert: partial[bytes] | None = None) -> Remote:
    # Without the filter, the repository also offers experimental structures.
    return Remote("swissmodel", name, check, request=f"{name}?provider=swissmodel", convert=convert)


def _compressed(path: Path) -> bytes:
    return gzip.compress(path.read_bytes(), compresslevel=4, mtime=0)


def _unless_obsolete(path: Path) -> bytes:
    head, _ = checks.head_and_tail(path)
    if re.search(r"^_pdbx_database_status\.status_code\s+OBS\b", head, re.MULTILINE):
        raise UnavailableError("the PDB marks this entry obsolete")
    return path.read_bytes()


def _own_chain(client: Client, accession: str, path: Path) -> bytes:
    """Cut a model down to one chain of this protein. Its letter may change whenever the model is rebuilt."""
    try:
        structure = gemmi.read_pdb(str(path))
    except (RuntimeError, ValueError) as error:
        raise UnavailableError(
            f"the SWISS-MODEL file cannot be read: {' '.join(str(error).split())}"
        ) from error
    sequences = {
        chain.name: gemmi.one_letter_code([residue.name for residue in chain if residue.het_flag == "A"])
        for chain in structure[0]
        if any(residue.het_flag == "A" for residue in chain)
    }
    kept = max(sequences, key=lambda chain: len(sequences[chain]))
    if not all(sequence in sequences[kept] for sequence in sequences.values()):  # perhaps a complex
        summary = client.fetch(_swissmodel(f"{accession}.json", checks.SWISSMODEL_SUMMARY))
        own_words = _words(json.loads(summary.path.read_bytes())["result"]["sequence"])
        shared = {chain: len(_words(sequence) & own_words) for chain, sequence in sequences.items()}
        kept = max(shared, key=lambda chain: shared[chain])
        if 2 * shared[kept] < len(_words(sequences[kept])):
            raise UnavailableError("no chain of the SWISS-MODEL complex matches the protein's sequence")
    # Filtering the text keeps the header, by which the readers know a predicted model.
    atoms = ("ATOM", "HETATM", "TER", "ANISOU", "CONECT")
    lines = path.read_text(errors="replace").splitlines(keepends=True)
    own = [line for line in lines if not line.startswith(atoms) or line[20:22].strip() == kept]
    return gzip.compress("".join(own).encode(), mtime=0)


def _words(sequence: str) -> set[str]:
    return {sequence[start : start + WORD_LENGTH] for start in range(len(sequence) - WORD_LENGTH + 1)}
