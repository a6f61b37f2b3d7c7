"""Finding the files to read in arguments, folders and tar archives."""

import io
import lzma
import os
import re
import tarfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO, Self

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.protein import Skipped
from protgo_lib.sources.streams import GIB, check_size, open_text

MAX_FILE_BYTES = GIB  # the largest PDB entries are a quarter of this
DAMAGED_ARCHIVE = "the archive is cut off or damaged"
SUFFIXES = {
    "structure": r"pdb\d*|ent|cif|mmcif|pdbx",
    "fasta": r"fasta|fa|faa|fas|fsa|fna|pep",
    "npz": r"npz",
    "parquet": r"parquet",
    "trajectory": r"xtc|trr|dcd|nc|ncdf|netcdf",
    "gro": r"gro",
    "topology": r"psf|prmtop|parm7",
    "archive": r"tar(?:\.xz|\.bz2)?|tgz|txz|tbz2",
}
_KINDS = "|".join(f"(?P<{kind}>{suffixes})" for kind, suffixes in SUFFIXES.items())
# Browsers and Notepad add `.txt` to a name.
_NAME = re.compile(rf"(?P<stem>.+?)(?:\.(?:{_KINDS}))?(?:\.txt)?(?:\.gz)?", re.IGNORECASE | re.DOTALL)


@dataclass(frozen=True)
class Entry:
    """A file on disk, or a member of an archive with its content."""

    file: str  # for a member, the archive's path, a slash and the member's name
    stem: str
    kind: str  # a key of SUFFIXES, or "" when the name does not tell
    content: bytes | None = None

    @classmethod
    def named(cls, file: str, content: bytes | None = None) -> Self:
        name = _NAME.fullmatch(Path(file).name)
        kind = next((kind for kind in SUFFIXES if name and name[kind]), "")
        return cls(file, name["stem"] if name else file, kind, content)

    def open(self) -> AbstractContextManager[IO[str]]:
        return open_text(self.file if self.content is None else self.content, MAX_FILE_BYTES)

    def binary(self) -> str | IO[bytes]:
        return self.file if self.content is None else io.BytesIO(self.content)


def find_entries(paths: Sequence[Path]) -> Iterator[Entry | Skipped]:
    """Yield the files under `paths`: in the order given, folders sorted by name, archives as stored."""
    found = [item for path in paths for item in (_walk(path) if path.is_dir() else [Entry.named(str(path))])]
    simulations = {_place(item) for item in found if isinstance(item, Entry) and item.kind == "trajectory"}
    for item in found:
        if isinstance(item, Skipped):
            yield item
        elif item.kind == "archive":
            yield from _of_known_kinds(item.file, _members(item.file))
        elif item.kind not in ("structure", "gro", "topology") or _place(item) not in simulations:
            yield item


def _place(entry: Entry) -> str:
    return os.path.abspath(Path(entry.file).with_name(entry.stem))  # noqa: PTH100 (links stay unresolved)


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or name == "__MACOSX"


def _of_known_kinds(container: str, items: Iterable[Entry | Skipped]) -> Iterator[Entry | Skipped]:
    """Sum up other files in one line: predictors leave plots and scores beside their models."""
    others, example, empty = 0, "", True
    for item in items:
        empty = False
        if isinstance(item, Skipped) or item.kind:
            yield item
        else:
            others, example = others + 1, example or Path(item.file).name
    if others:
        yield Skipped(container, f"{others} file(s) not named as structures or sequences, such as {example}")
    elif empty:
        yield Skipped(container, "holds no files")


def _walk(top: Path) -> Iterator[Entry | Skipped]:
    visited = set()

    def visit(folder: Path) -> Iterator[Entry | Skipped]:
        if (real := folder.resolve()) in visited:
            return  # a link back into the tree
        visited.add(real)
        try:
            for path in sorted(folder.iterdir()):
                if not _is_hidden(path.name):
                    yield from visit(path) if path.is_dir() else [Entry.named(str(path))]
        except OSError as error:
            yield Skipped(str(folder), f"cannot be listed: {error.strerror}")

    return _of_known_kinds(str(top), visit(top))


class _StrictHeader(tarfile.TarInfo):
    """tarfile takes a missing or damaged header for the archive's end. Only a block of zeros is that."""

    @classmethod
    def fromtarfile(cls, archive: tarfile.TarFile) -> Self:
        try:
            return super().fromtarfile(archive)
        except tarfile.HeaderError as error:
            if isinstance(error, tarfile.EOFHeaderError):  # type: ignore[attr-defined]
                raise
            raise tarfile.ReadError(str(error)) from error


def _members(path: str) -> Iterator[Entry | Skipped]:
    last = "its start"
    try:
        with tarfile.open(path, tarinfo=_StrictHeader) as archive:
            while member := archive.next():
                archive.members.clear()  # type: ignore[attr-defined]  # or it grows with the archive
                name = PurePosixPath(member.name)
                if not member.isdir() and not any(map(_is_hidden, name.parts)):
                    yield _member(archive, member, f"{path}/{name}")
                    last = member.name
            archive.fileobj.read(2**24)  # the compression's checksum comes after the last block
    except (tarfile.TarError, EOFError, OSError, zlib.error, lzma.LZMAError) as error:
        cause = str(error).splitlines()[0].rstrip(":")
        yield Skipped(path, f"{DAMAGED_ARCHIVE} after {last}, so it is incomplete ({cause})")


def _member(archive: tarfile.TarFile, member: tarfile.TarInfo, file: str) -> Entry | Skipped:
    entry = Entry.named(file)
    if not entry.kind:
        return entry
    if entry.kind in ("archive", "trajectory", "gro", "topology"):
        return Skipped(file, "this kind of file is not read from inside an archive; unpack it first")
    try:
        check_size(member.size, MAX_FILE_BYTES)
    except ProtgoError as error:
        return Skipped(file, str(error))
    stream = archive.extractfile(member) if member.isfile() else None
    if stream is None:
        return Skipped(file, "a link, not a file; pack the archive with `tar --dereference`")
    return Entry(file, entry.stem, entry.kind, stream.read())
