"""Annotating any number of proteins in flat memory, and picking up after a kill."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq
from filelock import FileLock
from tqdm import tqdm

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath, atomic_path, digest
from protgo_lib.grouping import groups_of_size
from protgo_lib.prediction.predictor import Predictor
from protgo_lib.prediction.rows import Selection
from protgo_lib.proteins.protein import Protein

# Enough for ESM to find proteins of like length to batch together; also the most work that a kill loses.
CHUNK_RESIDUES = {"cpu": 100_000, "cuda": 400_000}


def annotate_chunks(
    predictor: Predictor, proteins: Iterable[Protein], selection: Selection, saved: Path | None = None
) -> Iterator[pa.Table]:
    """Yield the rows of one chunk of proteins at a time. Chunks found in `saved` are not computed again."""
    limit = CHUNK_RESIDUES[predictor.hardware.device.type]
    settings = digest(
        [version("protgo"), predictor.fingerprint, predictor.hardware.precision, asdict(selection)]
    )
    with tqdm(desc="Annotating", unit=" proteins", disable=None) as bar:
        for chunk in groups_of_size(proteins, lambda protein: len(protein.sequence), limit):
            path = saved and saved / f"{_chunk_name(settings, chunk)}.parquet"
            rows = _read_saved(path) if path else None
            if rows is None:
                rows = predictor.annotate(chunk, selection)
                if path:
                    with atomic_path(path) as temporary:
                        pq.write_table(rows, temporary, write_page_checksum=True)
            bar.update(len(chunk))
            yield rows


@contextmanager
def resumable(output: StrPath) -> Iterator[Path]:
    """Yield a folder beside the output for unfinished work, which stays only if the block fails."""
    folder = Path(output).with_name(f".{Path(output).name}.unfinished")
    folder.mkdir(parents=True, exist_ok=True)
    lock = FileLock(folder / "lock")
    try:
        lock.acquire(timeout=0)
    except TimeoutError:
        raise ProtgoError(f"another run is writing {output}") from None
    finished = False
    try:
        yield folder
        finished = True
    finally:
        if finished or not any(folder.glob("*.parquet")):
            shutil.rmtree(folder, ignore_errors=True)
        lock.release()


def _chunk_name(settings: str, chunk: list[Protein]) -> str:
    """Name a chunk by its content, so that rows are never reused for inputs that have changed."""
    checksum = hashlib.sha256(settings.encode())
    for protein in chunk:
        checksum.update(repr((protein.id, protein.sequence, protein.contact_source)).encode())
        for array in (protein.coordinates, protein.contacts):
            checksum.update(b"" if array is None else array.tobytes())
    return checksum.hexdigest()[:32]


def _read_saved(path: Path) -> pa.Table | None:
    try:
        return pq.ParquetFile(path, page_checksum_verification=True).read()
    except (OSError, ValueError):
        return None
