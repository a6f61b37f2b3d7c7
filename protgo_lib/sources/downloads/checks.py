"""Checks that a body is what was asked for, and whole. Each returns the release that the file names."""

import gzip
import json
import re
import tarfile
import zlib
from collections.abc import Callable
from functools import reduce
from operator import getitem
from pathlib import Path

from protgo_lib.sources.ids import ACCESSION

Check = Callable[[Path], str]

# What a check raises, by itself or through a decompressor, for a body that must not be kept.
BAD_BODY = (ValueError, EOFError, gzip.BadGzipFile, zlib.error, tarfile.TarError)
HEAD_BYTES = 1 << 20
TAIL_BYTES = 100


def text(expected: str, what: str, release: str = "", endings: tuple[str, ...] = ("\n",)) -> Check:
    """Check for text, gzipped or not, whose start matches `expected`. `release` captures the version."""

    def check(path: Path) -> str:
        head, tail = head_and_tail(path)
        if head.lstrip().startswith("<") or not re.search(expected, head, re.MULTILINE):
            raise ValueError(f"expected {what}, but it begins {head[:60]!r}")
        if not tail.rstrip(" ").endswith(endings):
            raise ValueError("it is cut off in the middle of a line")
        found = re.search(release, head, re.MULTILINE) if release else None
        return found[1].strip() if found else ""

    return check


def head_and_tail(path: Path) -> tuple[str, str]:
    with path.open("rb") as raw:
        stream = gzip.GzipFile(fileobj=raw) if raw.peek(2).startswith(b"\x1f\x8b") else raw
        head = tail = stream.read(HEAD_BYTES)
        while block := stream.read(HEAD_BYTES):  # gzip verifies its checksum at the end
            tail = tail[-TAIL_BYTES:] + block
    return head.decode(errors="replace"), tail[-TAIL_BYTES:].decode(errors="replace")


def json_with(*keys: str | int) -> Check:
    """Check for JSON that holds a value under these nested keys, which an error message would not."""

    def check(path: Path) -> str:
        try:
            reduce(getitem, keys, json.loads(path.read_bytes()))
        except (LookupError, TypeError) as error:
            raise ValueError(f"expected JSON with the key {keys[-1]!r}") from error
        return ""

    return check


def whole_tar(path: Path) -> str:
    with tarfile.open(path, "r:") as archive:
        members = archive.getmembers()
        # A tar cut between two members reads without error, but lacks the closing blocks.
        if not members or path.stat().st_size < archive.offset + 2 * tarfile.BLOCKSIZE:
            raise ValueError("the archive is empty or cut short")
    return ""


MMCIF = text(r"^data_", "an mmCIF file", endings=("\n", "#"))
PDB_FORMAT = text(r"^ATOM  ", "a PDB file", endings=("\n", "END"))
SEQRES = text(r"\A>\S+ mol:", "the PDB's sequences")
SIFTS = text(r"^PDB\tCHAIN\t", "a SIFTS table", release=r"\A# (.+)")
GAF = text(r"\tGO:\d{7}\t", "a GAF file", release=r"(?i)^!\s*(?:date[- ]generated|generated):(.+)")
OBO = text(r"^format-version:[\s\S]*^\[Term\]", "an OBO file", release=r"^data-version:(.+)")
UNIPROT_TABLE = text(r"\AEntry\t", "a UniProt table")
GOA_INDEX = text(r"\t\d+\t\S+\.goa", "GOA's list of proteomes")
ALPHAFOLD_INDEX = json_with(0, "archive_name")
SWISSMODEL_SUMMARY = json_with("result", "sequence")
# A line that starts with an accession, a PDB chain or a term. Some of these files lack the last newline.
BENCHMARK_FILE = text(
    rf"^>?(?:{ACCESSION}\b|\d\w{{3}}-\w|GO:\d{{7}})", "a list of proteins or terms", endings=("",)
)
