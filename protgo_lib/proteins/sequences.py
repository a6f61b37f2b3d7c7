"""Proteins from FASTA, and the cleaning of any sequence given as text."""

import re
from collections.abc import Iterator

from protgo_lib.errors import ProtgoError
from protgo_lib.proteins.entries import Entry
from protgo_lib.proteins.protein import Protein, Skipped
from protgo_lib.sources.fasta import fasta_records
from protgo_lib.sources.ids import accession_of

NUCLEOTIDE_SHARE = 0.95  # silk and other proteins rich in Ala and Gly stay below this


def clean_sequence(text: str) -> str:
    """Return upper-case residues without gaps, position numbers or a final stop. J (Leu or Ile) becomes X."""
    letters = re.sub(r"[\s\d.\-]+", "", text).rstrip("*")
    if "*" in letters:
        raise ProtgoError(f"a stop (*) inside the sequence, at residue {letters.index('*') + 1}")
    if odd := re.search(r"[^A-Za-z]", letters):
        raise ProtgoError(f"{odd[0]!r} at residue {odd.start() + 1} is not an amino acid")
    if not letters:
        raise ProtgoError("the sequence is empty")
    sequence = letters.upper().replace("J", "X")
    bases = [sequence.count(base) for base in "ACGTUN"]
    if sum(bases) >= max(10, NUCLEOTIDE_SHARE * len(sequence)) and sum(map(bool, bases)) >= 3:
        raise ProtgoError("a nucleotide sequence; translate it to protein first")
    return sequence


def read_fasta(entry: Entry) -> Iterator[Protein | Skipped]:
    with entry.open() as stream:
        for line, name, text in fasta_records(stream):
            try:
                if not name:
                    raise ProtgoError("the header has no id")
                yield Protein(name, clean_sequence(text), entry.file, accession=accession_of(name))
            except ProtgoError as error:
                yield Skipped(name or entry.file, f"{error} ({entry.file}, line {line})")
