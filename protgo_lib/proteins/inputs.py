"""The one path from a user's files to proteins."""

import multiprocessing
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import groupby, islice
from pathlib import Path

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.proteins.contact_maps import read_npz, read_parquet
from protgo_lib.proteins.entries import Entry, find_entries
from protgo_lib.proteins.fragments import ALPHAFOLD_NAME, join_fragments
from protgo_lib.proteins.protein import MAX_LENGTH, Protein, Skipped
from protgo_lib.proteins.sequences import read_fasta
from protgo_lib.proteins.structures import read_structure
from protgo_lib.proteins.trajectories import read_trajectory

FILES_PER_TASK = 16


def read_inputs(
    paths: Sequence[StrPath], *, min_length: int, workers: int = 1
) -> Iterator[Protein | Skipped]:
    """Stream the proteins in files, folders and archives, and the reason for each input left out.

    The order does not depend on `workers`, the number of processes that parse structures.
    """
    existing = [Path(path) for path in paths]
    if missing := [str(path) for path in existing if not path.exists()]:
        raise ProtgoError(f"No such file or folder: {', '.join(missing)}")
    entries = _one_format_per_model(find_entries(existing))
    items = _read_in_processes(entries, workers) if workers > 1 else _read_all(entries)
    return _usable(join_fragments(items), min_length)


def _one_format_per_model(entries: Iterable[Entry | Skipped]) -> Iterator[Entry | Skipped]:
    """AlphaFold DB packs each model as both mmCIF and PDB. The second is not worth parsing or reporting."""
    unpaired: dict[str, str] = {}
    for entry in entries:
        if isinstance(entry, Entry) and entry.kind == "structure" and ALPHAFOLD_NAME.fullmatch(entry.stem):
            model, _, suffix = entry.file.rpartition(entry.stem)
            if unpaired.setdefault(model + entry.stem, suffix) != suffix:
                del unpaired[model + entry.stem]
                continue
        yield entry


def _read_by_content(entry: Entry) -> Iterator[Protein | Skipped]:
    """Read a file that was given by name, though the name does not tell its format."""
    if entry.file.lower().endswith(".zip"):
        raise ProtgoError("zip archives are not read; unzip it and give the folder")
    with entry.open() as stream:
        text = stream.read()
    whole = Entry(entry.file, Path(entry.stem).stem, "", text.encode())  # a pipe can be read only once
    if text.lstrip().startswith(">"):
        return read_fasta(whole)
    if "ATOM" not in text and "_atom_site." not in text:
        raise ProtgoError("neither a structure (PDB, mmCIF) nor FASTA, whose first line starts with >")
    return read_structure(whole)


def _refuse_topology(entry: Entry) -> Iterator[Protein | Skipped]:
    raise ProtgoError(f"a topology has no coordinates; give its trajectory, such as {entry.stem}.dcd")


READERS: dict[str, Callable[[Entry], Iterator[Protein | Skipped]]] = {
    "structure": read_structure,
    "fasta": read_fasta,
    "npz": read_npz,
    "parquet": read_parquet,
    "trajectory": read_trajectory,
    "gro": read_trajectory,
    "topology": _refuse_topology,
    "": _read_by_content,
}


def _read_all(entries: Iterable[Entry | Skipped]) -> Iterator[Protein | Skipped]:
    for entry in entries:
        if isinstance(entry, Skipped):
            yield entry
            continue
        try:
            yield from READERS[entry.kind](entry)
        except ProtgoError as error:
            yield Skipped(entry.file, str(error))
        except Exception as error:  # each parsing library fails in its own way, and no file may end a run
            yield Skipped(entry.file, f"cannot be read: {' '.join(str(error).split()) or repr(error)}")


def _read_batch(entries: list[Entry | Skipped]) -> list[Protein | Skipped]:
    return list(_read_all(entries))


def _holds_few_proteins(entry: Entry | Skipped) -> bool:
    return isinstance(entry, Skipped) or entry.kind in ("structure", "npz")


def _read_in_processes(entries: Iterable[Entry | Skipped], workers: int) -> Iterator[Protein | Skipped]:
    # Other start methods import the caller's script again, and Snakemake's scripts have no __main__ guard.
    with ProcessPoolExecutor(workers, multiprocessing.get_context("fork")) as pool:
        for small, run in groupby(entries, _holds_few_proteins):
            if not small:
                yield from _read_all(run)  # streamed here, since a worker would return a whole file at once
                continue
            pending: deque[Future[list[Protein | Skipped]]] = deque()
            while batch := list(islice(run, FILES_PER_TASK)):
                pending.append(pool.submit(_read_batch, batch))
                if len(pending) > 2 * workers:
                    yield from pending.popleft().result()
            for task in pending:
                yield from task.result()


def _usable(items: Iterable[Protein | Skipped], min_length: int) -> Iterator[Protein | Skipped]:
    files: dict[str, str] = {}
    for item in items:
        if isinstance(item, Skipped):
            yield item
        elif (length := len(item.sequence)) < min_length:
            yield Skipped(item.id, f"{length} residues, below the minimum of {min_length} ({item.file})")
        elif length > MAX_LENGTH:
            yield Skipped(item.id, f"{length:,} residues, above the limit of {MAX_LENGTH:,} ({item.file})")
        elif not item.sequence.strip("X"):
            yield Skipped(item.id, f"none of its residues is identified ({item.file})")
        elif item.id in files:
            yield Skipped(
                item.id, f"duplicate id: kept the first, in {files[item.id]}, not that in {item.file}"
            )
        else:
            files[item.id] = item.file
            yield item
