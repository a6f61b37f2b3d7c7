"""Ready-made contact maps: DeepFRI's npz files, and Parquet tables of many proteins."""

import zipfile
from collections.abc import Iterator
from typing import Any

import numpy as np
import pyarrow.parquet as pq
from numpy.typing import NDArray

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.entries import MAX_FILE_BYTES, Entry
from protgo_lib.proteins.protein import Protein, Skipped
from protgo_lib.proteins.sequences import clean_sequence
from protgo_lib.sources.ids import accession_of
from protgo_lib.sources.streams import check_size

DEEPFRI_CUTOFF = 10.0  # Å
PARQUET_COLUMNS = ["protein", "sequence", "contact_i", "contact_j"]


def read_npz(entry: Entry) -> Iterator[Protein]:
    """Read `seqres` and `C_alpha`, a square matrix of distances in Å or of 0/1 contacts."""
    with zipfile.ZipFile(entry.binary()) as archive:
        check_size(sum(member.file_size for member in archive.infolist()), MAX_FILE_BYTES)
    with np.load(entry.binary(), allow_pickle=False) as arrays:
        if not {"seqres", "C_alpha"} <= set(arrays):
            raise ProtgoError(f"a contact map holds seqres and C_alpha, but this holds {', '.join(arrays)}")
        sequence = clean_sequence("".join(arrays["seqres"].astype(str).ravel()))
        matrix = arrays["C_alpha"]
    if matrix.shape != (len(sequence), len(sequence)):
        raise ProtgoError(f"C_alpha has shape {matrix.shape}, but seqres has {len(sequence)} residues")
    if np.isin(matrix, (0, 1)).all():
        close = matrix == 1
    elif np.nanmax(matrix) <= 1:
        raise ProtgoError("C_alpha holds fractions; expected distances in Å, or contacts as 0 and 1")
    else:
        close = (matrix > 0) & (matrix < DEEPFRI_CUTOFF)  # 0 off the diagonal is an unresolved residue
    first, second = np.nonzero(close)
    yield _protein(entry.stem, sequence, first, second, entry.file)


def read_parquet(entry: Entry) -> Iterator[Protein | Skipped]:
    with pq.ParquetFile(entry.binary()) as table:
        if missing := [name for name in PARQUET_COLUMNS if name not in table.schema_arrow.names]:
            raise ProtgoError(f"not a table of contact maps: it has no column {', '.join(missing)}")
        for batch in table.iter_batches(256, columns=PARQUET_COLUMNS):
            for name, sequence, first, second in zip(*batch.columns, strict=True):
                try:
                    if not all(value.is_valid for value in (name, sequence, first, second)):
                        raise ProtgoError("its row has an empty cell")
                    ends = [np.asarray(side.values) for side in (first, second)]
                    yield _protein(str(name), clean_sequence(str(sequence)), ends[0], ends[1], entry.file)
                except ProtgoError as error:
                    yield Skipped(str(name), f"{error} ({entry.file})")


def _protein(name: str, sequence: str, first: NDArray[Any], second: NDArray[Any], file: str) -> Protein:
    length = len(sequence)
    if len(first) != len(second):
        raise ProtgoError("contact_i and contact_j differ in length")
    low, high = np.minimum(first, second), np.maximum(first, second)
    if not ((low >= 0) & (high < length)).all():
        raise ProtgoError(f"a contact lies outside its {length} residues, which are counted from 0")
    keys = np.unique((low.astype(np.int64) * length + high.astype(np.int64))[low != high])
    contacts = np.array(np.divmod(keys, length), dtype=np.int32)
    return Protein(name, sequence, file, accession=accession_of(name), contacts=contacts)
