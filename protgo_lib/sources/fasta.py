"""FASTA records, as they stand in the file."""

import re
from collections.abc import Iterable, Iterator

from protgo_lib.errors import ProtgoError

# UniProt's `sp|P69905|HBA_HUMAN` and RCSB's `4HHB_1|Chains A, C|…`
_DATABASE_ID = re.compile(r"(?:sp|tr)\|([^|]+)|(\w+_\d+)\|Chain")


def header_id(header: str) -> str:
    word = next(iter(header.strip().lstrip(">").split()), "")
    database = _DATABASE_ID.match(word)
    return (database[1] or database[2]) if database else word


def fasta_records(lines: Iterable[str]) -> Iterator[tuple[int, str, str]]:
    """Yield each record's line number, id and raw sequence."""
    start, name, parts = 0, "", list[str]()
    for number, line in enumerate(lines, 1):
        text = line.strip().lstrip("\ufeff")  # files joined with `cat` keep their byte-order marks
        if text.startswith(">"):
            if start:
                yield start, name, "".join(parts)
            start, name, parts = number, header_id(text), []
        elif text and not text.startswith((";", "#")):
            if not start:
                raise ProtgoError(f"line {number}: a FASTA file starts with a header such as >my_protein")
            parts.append(text)
    if not start:
        raise ProtgoError("no sequences in the file")
    yield start, name, "".join(parts)
