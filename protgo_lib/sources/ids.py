"""Protein ids: their spellings, and matching those of one file to those of another."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable

import pandas as pd

from protgo_lib.errors import ProtgoError

ACCESSION = r"(?:[OPQ]\d[A-Z\d]{3}\d|[A-NR-Z]\d(?:[A-Z][A-Z\d]{2}\d){1,2})"
PDB_ENTRY = r"(?:pdb_0000|pdb)?(?P<short>[1-9][a-z\d]{3})|(?P<long>pdb_[a-z\d]{8})"
MIN_OVERLAP = 0.1

_ENTRY = re.compile(PDB_ENTRY, re.IGNORECASE)
_PDB_CHAIN = re.compile(rf"(?P<entry>{PDB_ENTRY})(?:[-_:. ](?P<chain>\w+)|(?P<joined>[a-z]))?", re.IGNORECASE)
_UNIPROT = re.compile(
    rf"(?:UniProt(?:KB)?:|(?:sp|tr)\||AF-)?({ACCESSION})(-\w+?)??(?:\|\S*|-F1(?:-model_v\d+)?)?",
    re.IGNORECASE,
)


def entry_code(text: str) -> str | None:
    """Return `1ABC` for `1abc`, `pdb1abc` or `pdb_00001abc`, and None for what is no PDB entry."""
    entry = _ENTRY.fullmatch(text)
    return (entry["short"] or entry["long"]).upper() if entry else None


def pdb_chain_id(entry: str, chain: str) -> str:
    return f"{entry_code(entry) or entry}-{chain}"


def accession_of(protein: str) -> str:
    """Return the UniProt accession in an id such as `P05067`, its isoform `P05067-4` or `Q15013-G`."""
    uniprot = _UNIPROT.fullmatch(protein)
    return uniprot[1].upper() if uniprot else ""


def database_of(text: str) -> str:
    """Return "PDB" or "UniProt" for text that is spelt like one of their ids, and "" for any other."""
    if _PDB_CHAIN.fullmatch(text) and not text.isdecimal():
        return "PDB"
    return "UniProt" if _UNIPROT.fullmatch(text) else ""


def standard_spelling(protein: str) -> str:
    """Return one spelling for all that mean the same protein, such as `1abc_A` and `1ABC-A`."""
    protein = unicodedata.normalize("NFC", protein.strip())  # macOS splits accents off in file names
    if pdb := _PDB_CHAIN.fullmatch(protein):
        return pdb_chain_id(pdb["entry"], pdb["chain"] or pdb["joined"] or "")
    if uniprot := _UNIPROT.fullmatch(protein):
        return uniprot[1].upper() + (uniprot[2] or "")
    return protein


def match_ids(given: pd.Series, known: Collection[str]) -> pd.Series:
    """Return the known id that each given id means, or NA where it means none or could mean several."""
    spellings = {protein: standard_spelling(protein) for protein in known}
    uses = Counter(spellings.values())
    by_spelling = {spelling: protein for protein, spelling in spellings.items() if uses[spelling] == 1}
    codes, distinct = pd.factorize(given)
    matches = [name if name in spellings else by_spelling.get(standard_spelling(name)) for name in distinct]
    return pd.Series(
        pd.array(matches, dtype="string").take(codes, allow_fill=True), given.index, name=given.name
    )


def require_overlap(given: Iterable[str], known: Collection[str], what: str) -> None:
    """Stop when few of the ids in `what` (say "the labels") match the proteins that were read.

    The smaller set is the measure: SIFTS covers the whole PDB, and a user may label only some structures.
    """
    distinct = pd.Series(given if isinstance(given, pd.Series) else list(given)).dropna().drop_duplicates()
    proteins = sorted(set(known))
    matches = match_ids(distinct, proteins)
    found = set(matches.dropna())
    if found and len(found) >= MIN_OVERLAP * min(len(distinct), len(proteins)):
        return
    strays = distinct[matches.isna()].head(5)
    unmatched = [protein for protein in proteins if protein not in found][:5]
    raise ProtgoError(
        f"Only {len(found):,} of the {len(distinct):,} ids in {what} match the {len(proteins):,} proteins.\n"
        f"  ids in {what}: {', '.join(strays) or 'none'}\n"
        f"  ids of the proteins: {', '.join(unmatched) or 'none'}\n"
        "`protgo inspect` shows the id that each file gets."
    )
