"""GO annotations: plain tables, CAFA's train_terms.tsv, GAF, SIFTS and DeepFRI's annotation file."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain, islice
from typing import IO

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.sources.delimited import (
    MISSING,
    TAXON_COLUMNS,
    Row,
    Table,
    cell,
    column_key,
    find_delimiter,
    open_table,
    parse_table,
    protein_of,
    split_rows,
    taxon_id,
)
from protgo_lib.sources.ids import pdb_chain_id

COLUMNS = ["protein", "term", "evidence", "taxon"]
TERM_COLUMNS = (
    "term",
    "terms",
    "termid",
    "go",
    "goid",
    "goids",
    "goterm",
    "goterms",
    "gotermid",
    "geneontologyids",
)
EVIDENCE_COLUMNS = ("evidence", "evidencecode", "goevidencecode")
QUALIFIER_COLUMNS = ("qualifier", "relation")
CITING_COLUMNS = ("withfrom", "withstring", "with", "annotationextension")  # their GO ids are not labels
CHUNK_ROWS = 200_000

_TERM = re.compile(r"(?<![a-z\d])GO(?: ?[:_] ?|(?=\d{7}))(\d\w*)", re.IGNORECASE)
# Only GO's own relations may follow, so that a remark such as "not reviewed" negates nothing.
_RELATION = r"(?:enables|contributes|involved|acts|located|part|is|colocali[sz]es)(?:[ _][a-z_ ]+)?"
_NEGATION = re.compile(rf"(?:{_RELATION}\|)?NOT(?:[| _]+{_RELATION})?", re.IGNORECASE)
_NEGATED_TERM = re.compile(r"\bNOT\W{1,3}GO[:_]", re.IGNORECASE)
_SIFTS_HEADER = re.compile(r"PDB([\t,])CHAIN\1SP_PRIMARY\1WITH_STRING\1EVIDENCE\1GO_ID\n")

Label = tuple[str, str, str, str]


def read_labels(path: StrPath) -> pd.DataFrame:
    """Return the distinct positive annotations of a file, neither mapped nor propagated."""
    with open_table(path) as (head, rest):
        chunks = list(_chunks(head, rest))
        if not chunks:
            raise ProtgoError(
                "no annotations found; expected rows of a protein id and GO ids like GO:0005524"
            )
    return _distinct(pa.concat_tables(chunks)).to_pandas()


def terms_in(text: str, line: int, *, bare_numbers: bool = False) -> tuple[str, ...]:
    """Return the GO ids in a cell, in standard form. A spreadsheet turns `0005524` into a bare number."""
    try:
        return _parse_terms(text, bare_numbers)
    except ValueError as error:
        raise ProtgoError(f"line {line}: {error}") from error


@lru_cache(maxsize=2**16)
def _parse_terms(text: str, bare_numbers: bool) -> tuple[str, ...]:
    if _NEGATED_TERM.search(text):
        raise ValueError("NOT stands among the terms; give it a column named qualifier")
    numbers = [text] if bare_numbers and text.isdecimal() else _TERM.findall(text)
    for number in numbers:
        # `GO:000552` has lost a digit, where `GO:5524` has only lost its padding.
        if not re.fullmatch(r"[0-9]{7}|[1-9][0-9]{0,5}", number):
            raise ValueError(f"'GO:{number}' is not a GO id like GO:0005524")
    return tuple(f"GO:{number:0>7}" for number in numbers)


def declares_terms(path: StrPath) -> bool:
    """Tell whether a label file also lists its benchmark's vocabulary."""
    with open_table(path) as (head, _):
        return is_deepfri(head)


def is_deepfri(head: list[str]) -> bool:
    return any(line.lstrip('"').startswith("### GO-terms") for line in head)


def _chunks(head: list[str], rest: IO[str]) -> Iterator[pa.Table]:
    for index, line in enumerate(head[:2]):
        if sifts := _SIFTS_HEADER.fullmatch(line):
            yield from _sifts_chunks(head[index + 1 :], rest, sifts[1], index + 2)
            return
    delimiter = find_delimiter(head)
    if is_deepfri(head):
        labels = _table_labels(_deepfri_table(split_rows(chain(head, rest), delimiter)))
    elif _is_gaf(head, delimiter):
        # GAF has no quoting, and its protein names hold stray quotes.
        labels = _gaf_labels(split_rows(chain(head, rest), delimiter, quoted=delimiter != "\t"))
    else:
        labels = _table_labels(parse_table(head, rest, TERM_COLUMNS))
    while rows := list(islice(labels, CHUNK_ROWS)):
        yield pa.table([pa.array(column) for column in zip(*rows, strict=True)], COLUMNS)


def _distinct(table: pa.Table) -> pa.Table:
    return table.group_by(COLUMNS, use_threads=False).aggregate([])


def _sifts_chunks(first: list[str], rest: IO[str], delimiter: str, line: int) -> Iterator[pa.Table]:
    """Read SIFTS as EBI writes it, a block at a time. Its CSV leaves commas unquoted in the middle cells."""
    word = f"[^{delimiter}\\s]"
    pattern = delimiter.join(
        [f"^(?P<entry>{word}+)", f"(?P<chain>{word}+)", ".*", f"(?P<evidence>{word}*)", ""]
    )
    for lines in chain([first], iter(lambda: rest.readlines(2**24), [])):
        parts = pc.extract_regex(pa.array(lines, pa.string()), pattern + r"(?P<term>GO:\d{7})\s*$")
        for index in pc.indices_nonzero(parts.is_null()).to_pylist():
            if lines[index].strip(f"{delimiter} \n") and not _SIFTS_HEADER.match(lines[index]):
                raise ProtgoError(f"line {line + index}: not a whole SIFTS row: {lines[index].strip()[:80]}")
        line += len(lines)
        if len(parts := parts.drop_null()):
            entries = parts.field("entry").dictionary_encode()
            prefixes = pa.array([pdb_chain_id(entry, "") for entry in entries.dictionary.to_pylist()])
            proteins = pc.binary_join_element_wise(prefixes.take(entries.indices), parts.field("chain"), "")
            columns = [proteins, parts.field("term"), parts.field("evidence"), pa.repeat("", len(parts))]
            yield _distinct(pa.table(columns, COLUMNS))


def _deepfri_table(rows: Iterator[Row]) -> Table:
    """Pass over the lists of terms and names that stand above the annotations."""
    for _, cells in rows:
        if cells[0].startswith("###") and not cells[0].startswith("### GO-"):
            break
    return Table([], rows)


def _is_gaf(head: list[str], delimiter: str) -> bool:
    rows = split_rows(head, delimiter, quoted=False)
    return any(
        cells[0].lstrip('"').startswith("!gaf-version")
        or (len(cells) >= 15 and _TERM.search(cells[4]) and cells[8].strip('"') in ("F", "P", "C"))
        for _, cells in rows
    )


def _gaf_labels(rows: Iterable[Row]) -> Iterator[Label]:
    for line, cells in rows:
        if cells[0].lstrip('"').startswith("!") or column_key(cell(cells, 4)) in TERM_COLUMNS:
            continue
        if len(cells) < 13 or not (terms := terms_in(cells[4], line)):
            raise ProtgoError(f"line {line}: not a whole GAF row of 17 columns with a GO id in the fifth")
        database, protein, _, qualifier, _, _, evidence = (text.strip('"') for text in cells[:7])
        if database not in ("ComplexPortal", "RNAcentral") and "NOT" not in qualifier.upper():
            yield protein, terms[0], evidence.upper(), _taxon(cells[12].strip('"'), line)


def _taxon(text: str, line: int) -> str:
    if (taxon := taxon_id(text)) is None:
        raise ProtgoError(f"line {line}: '{text}' is neither an NCBI taxon number nor a species' name")
    return taxon


@lru_cache
def _evidence_codes(text: str) -> list[str]:
    """Return the codes in a cell such as `ida; IMP.`, or one empty code."""
    codes = [code.strip(" .") for code in re.split(r"[,;|]", unicodedata.normalize("NFKC", text))]
    return [code.upper() for code in codes if code.lower() not in MISSING] or [""]


def _table_labels(table: Table) -> Iterator[Label]:
    named = {index for index, name in enumerate(table.header) if column_key(name) in TERM_COLUMNS}
    evidence, taxon, qualifier = map(table.column, (EVIDENCE_COLUMNS, TAXON_COLUMNS, QUALIFIER_COLUMNS))
    id_columns = table.id_columns(named)
    ignored = {*id_columns, *(table.column([name]) for name in CITING_COLUMNS)} if table.header else set()
    started = bool(table.header)
    for line, cells in table.rows:
        terms = [
            term
            for column, text in enumerate(cells)
            if column not in ignored
            for term in terms_in(text, line, bare_numbers=column in named)
        ]
        if not terms:
            # A protein may have no terms, but other text in their place is a mistake.
            texts = [cell(cells, column) for column in named] if table.header else cells[1:2]
            if started and (odd := [text for text in texts if text.lower() not in MISSING]):
                raise ProtgoError(f"line {line}: '{odd[0]}' is not a GO id like GO:0005524")
            continue
        started = True
        if table.header:
            protein = protein_of(cells, id_columns)
        else:
            protein = protein_of([text for text in cells if text and not _TERM.search(text)], [0])
        if not protein:
            raise ProtgoError(f"line {line}: {terms[0]} has no protein id; every row needs one")
        negated = re.search(r"(?i)\bNOT(?![a-z])", cell(cells, qualifier))
        if not negated and not any(_NEGATION.fullmatch(text) for text in cells if text != protein):
            species = _taxon(cell(cells, taxon), line)
            for code in _evidence_codes(cell(cells, evidence)):
                for term in terms:
                    yield protein, term, code, species
