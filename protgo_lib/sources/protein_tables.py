"""Lists of ids and terms, and tables that say one thing about each protein."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from typing import TypeVar

import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.sources.delimited import (
    MISSING,
    TAXON_COLUMNS,
    cell,
    column_key,
    open_table,
    parse_table,
    protein_of,
    taxon_id,
)
from protgo_lib.sources.fasta import header_id
from protgo_lib.sources.ids import accession_of, database_of
from protgo_lib.sources.labels import is_deepfri, terms_in

ACCESSION_COLUMNS = (
    "accession",
    "spprimary",
    "uniprot",
    "uniprotid",
    "uniprotaccession",
    "uniprotkb",
    "entry",
)
PART_COLUMNS = ("part", "split", "set", "partition", "subset", "dataset")
PARTS = {
    **dict.fromkeys(["train", "training"], "train"),
    **dict.fromkeys(["valid", "validation", "validate", "val", "dev"], "valid"),
    **dict.fromkeys(["test", "testing"], "test"),
}
FLAGS = {
    **dict.fromkeys(["1", "1.0", "true", "yes", "y", "x"], True),
    **dict.fromkeys(["0", "0.0", "false", "no", "n", ""], False),
}


Item = TypeVar("Item")


def read_ids(path: StrPath) -> list[str]:
    """Return the distinct ids of a list, of a table's id column (else its first) or of FASTA headers."""
    with open_table(path) as (head, rest):
        if any(line.lstrip().startswith(">") for line in head):
            ids = [header_id(line) for line in chain(head, rest) if line.lstrip().startswith(">")]
        else:
            table = parse_table(head, rest, spaces=False)
            id_columns = table.id_columns()
            ids = []
            for _, cells in table.rows:
                ids += (not table.header and _listed_ids(cells)) or [protein_of(cells, id_columns)]
        return _distinct(ids, "protein ids")


def read_terms(path: StrPath) -> list[str]:
    """Return the distinct GO ids of a list, or those that DeepFRI's annotation file declares, in order."""
    with open_table(path) as (head, rest):
        lines: Iterable[tuple[int, str]] = enumerate(chain(head, rest), 1)
        if is_deepfri(head):
            lines = [
                (number, text) for number, text in enumerate(head[1:], 2) if is_deepfri([head[number - 2]])
            ]
        terms = (terms_in(text.partition("#")[0], number) for number, text in lines)
        return _distinct(chain.from_iterable(terms), "GO ids like GO:0005524")


def read_accessions(path: StrPath) -> pd.DataFrame:
    """Return `protein, accession`. A chain made of several proteins has several rows."""
    return _read_pairs(path, "accession", ACCESSION_COLUMNS, _accession, "a UniProt accession")


def read_split(path: StrPath) -> pd.DataFrame:
    """Return `protein, part`, where part is train, valid or test."""
    split = _read_pairs(path, "part", PART_COLUMNS, _part, "train, valid or test")
    repeated = split[split["protein"].duplicated(keep=False)]
    if len(repeated):
        protein = repeated["protein"].iloc[0]
        parts = " and ".join(repeated.loc[repeated["protein"] == protein, "part"])
        raise ProtgoError(f"{path}: {protein} is in {parts}; a protein belongs to one part")
    return split


def read_species(path: StrPath) -> pd.DataFrame:
    """Return `protein, taxon`."""
    return _read_pairs(path, "taxon", TAXON_COLUMNS, taxon_id, "an NCBI taxon number or a species' name")


def read_subsets(path: StrPath) -> pd.DataFrame:
    """Return `protein, subset` from a table with one column of 0/1 flags for each subset."""
    with open_table(path) as (head, rest):
        table = parse_table(head, rest)
        id_columns = table.id_columns()
        subsets = {index: name for index, name in enumerate(table.header) if name and index not in id_columns}
        if not subsets:
            raise ProtgoError("expected a header: `protein`, then the name of each subset")
        members = []
        for line, cells in table.rows:
            if not (protein := protein_of(cells, id_columns)):
                raise ProtgoError(f"line {line}: the row has no protein id")
            for column, subset in subsets.items():
                flag = FLAGS.get(cell(cells, column).lower())
                if flag is None:
                    raise ProtgoError(f"line {line}: '{cells[column]}' under '{subset}' is neither 0 nor 1")
                if flag:
                    members.append((protein, subset))
        return pd.DataFrame(_distinct(members, "flags set to 1"), columns=["protein", "subset"])


def _listed_ids(cells: list[str]) -> list[str]:
    """Return a row's words if they are ids of one database, as in `1abc_A, 2xyz_B` on RCSB's forms."""
    words = " ".join(cells).split()
    return words if {database_of(word) for word in words} in ({"PDB"}, {"UniProt"}) and words[1:] else []


def _accession(text: str) -> str | None:
    return "" if text.lower() in MISSING else accession_of(text) or None


def _part(text: str) -> str | None:
    return PARTS.get(re.sub(r"(set|data)$", "", column_key(text)))


def _distinct(values: Iterable[Item], what: str) -> list[Item]:
    distinct = [value for value in dict.fromkeys(values) if value]
    if not distinct:
        raise ProtgoError(f"no {what} found")
    return distinct


def _read_pairs(
    path: StrPath, name: str, spellings: Sequence[str], parse: Callable[[str], str | None], expected: str
) -> pd.DataFrame:
    """Read ids and one more column. `parse` returns "" for a value left out and None for a wrong one."""
    with open_table(path) as (head, rest):
        table = parse_table(head, rest, spellings)
        column = table.column(spellings)
        id_columns = table.id_columns([column])
        column = max(id_columns) + 1 if column is None else column
        pairs: list[tuple[str, str]] = []
        for line, cells in table.rows:
            protein, text = protein_of(cells, id_columns), cell(cells, column)
            value = parse(text)
            if value is None:
                hint = "" if pairs or table.header else f"; a header names its columns protein and {name}"
                raise ProtgoError(f"line {line}: '{protein}' has '{text}' where {expected} is expected{hint}")
            if value and not protein:
                raise ProtgoError(f"line {line}: '{text}' has no protein id")
            if value:
                pairs.append((protein, value))
        return pd.DataFrame(
            _distinct(pairs, f"rows of a protein id and {expected}"), columns=["protein", name]
        )
