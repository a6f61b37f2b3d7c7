"""Tables as people type them and spreadsheets save them."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import lru_cache
from itertools import chain, islice
from typing import IO

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.sources.ids import database_of, pdb_chain_id
from protgo_lib.sources.streams import GIB, open_text

MAX_TABLE_BYTES = 8 * GIB
PREAMBLE_LINES = 200  # how far down a header or a format's signature is looked for
# Column names, as `column_key` spells them; the likeliest to hold the protein's id comes first.
PROTEIN_COLUMNS = (
    *("protein", "proteinid", "proteins", "pdbchain", "entryid", "entry", "geneproductid", "target"),
    *("targetid", "sequenceid", "seqid", "id", "ids", "identifier", "accession", "uniprot", "uniprotid"),
    *("pdb", "pdbid", "structure", "chain", "gene", "geneid", "proteinname", "name"),
)
TAXON_COLUMNS = ("taxon", "taxonid", "taxid", "taxonomyid", "ncbitaxon", "organismid", "species", "organism")
MISSING = frozenset(["", "-", "na", "n/a", "#n/a", "nan", "none", "null"])
COMMENT_MARKS = ("#", "!", "```")

Row = tuple[int, list[str]]  # a line number and its cells


@contextmanager
def open_table(path: StrPath) -> Iterator[tuple[list[str], IO[str]]]:
    """Yield a file's first lines and the rest of it. Errors raised meanwhile get the file's name."""
    try:
        with open_text(path, MAX_TABLE_BYTES) as stream:
            yield list(islice(stream, PREAMBLE_LINES)), stream
    except OSError as error:
        raise ProtgoError(f"{path}: {error.strerror}") from error
    except ProtgoError as error:
        raise ProtgoError(f"{path}: {error}") from error


def column_key(name: str) -> str:
    return re.sub(r"[^a-z0-9]", "", name.lower())


def cell(cells: list[str], column: int | None) -> str:
    return cells[column] if column is not None and column < len(cells) else ""


@lru_cache
def taxon_id(text: str) -> str | None:
    """Return the NCBI number in `taxon:9606|taxon:562`, `9606.0` or `9,606`, or a species' name as it is.

    A missing value gives "", and what is neither a number nor a name gives None.
    """
    if number := re.fullmatch(r"(?:[a-z]+[:_] ?)?(\d+)(?:[.,]00?|\|.*)?", text, re.IGNORECASE):
        return str(int(number[1]))
    if re.fullmatch(r"\d{1,3}(?![.,]000$)(?:[.,'\s]\d{3})+", text):  # 562.000 could be either
        return re.sub(r"\D", "", text)
    if text.lower() in MISSING:
        return ""
    return text if re.match(r"[\['\"(]?[^\W\d]", text) else None


def find_delimiter(head: list[str], *, spaces: bool = True) -> str:
    """Return what ends the first cell of most lines: later cells may hold lists with other separators."""
    votes: Counter[str] = Counter()
    for line in head:
        text = re.sub(r'"[^"]*"', "_", line).strip(" \n")
        if not text or text.startswith(COMMENT_MARKS):
            continue
        if "\t" in text.rstrip("\t"):
            votes["\t"] += 1
        elif not re.match(r"[^\s,;]+ +GO:", text) and (mark := re.search(r"[,;\t]", text)):
            votes[mark[0]] += 1
        elif spaces and " " in text:
            votes[" "] += 0.5  # type: ignore[assignment]  # titles have spaces too
    return votes.most_common(1)[0][0] if votes else "\t"


def split_rows(lines: Iterable[str], delimiter: str, *, quoted: bool = True) -> Iterator[Row]:
    """Yield the rows that hold anything, with their cells trimmed."""
    reader = csv.reader(
        lines,
        delimiter=delimiter,
        skipinitialspace=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
    )
    line = 1
    try:
        for row in reader:
            cells = [text.strip() for text in row]
            # A quote that is never closed swallows the rows below it.
            if reader.line_num > line and any(re.search(f"\n[^\n]*{delimiter}", text) for text in cells):
                raise ProtgoError(f"line {line}: a quoted cell runs on into other rows; close its quote")
            if any(cells):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        raise ProtgoError(f"line {line}: {error}; is a quote left open?") from error


@dataclass
class Table:
    header: list[str]  # empty when the file has none
    rows: Iterator[Row]

    def column(self, names: Iterable[str]) -> int | None:
        keys = [column_key(name) for name in self.header]
        return next((keys.index(name) for name in names if name in keys), None)

    def id_columns(self, taken: Collection[int | None] = ()) -> list[int]:
        """Return the column of protein ids, or the entry and chain columns where, as in SIFTS, it is two."""
        entry, chain_id = self.column(["pdb", "pdbid"]), self.column(["chain", "chainid"])
        if entry is not None and chain_id is not None and self.column(["protein"]) is None:
            return [entry, chain_id]
        named = (self.column([name]) for name in PROTEIN_COLUMNS)
        candidates = chain(named, range(len(taken) + 1))
        return [next(column for column in candidates if column is not None and column not in taken)]


def protein_of(cells: list[str], id_columns: list[int]) -> str:
    first = cell(cells, id_columns[0])
    if "\ufffd" in first:
        raise ProtgoError(f"the id '{first}' is not UTF-8 text; save the file as UTF-8")
    if re.fullmatch(r"\d[.,]\d+E\+\d+", first):
        raise ProtgoError(f"a spreadsheet turned an id into the number {first}; import its column as text")
    return pdb_chain_id(first, cell(cells, id_columns[1])) if first and len(id_columns) == 2 else first


def parse_table(
    head: list[str], rest: Iterable[str], value_columns: Collection[str] = (), *, spaces: bool = True
) -> Table:
    """Find the header by its column names, and drop titles above it, comments and repeats of it."""
    rows = split_rows(chain(head, rest), find_delimiter(head, spaces=spaces))
    first = list(islice(rows, PREAMBLE_LINES))
    header: list[str] = []
    for index, (_, cells) in enumerate(first):
        if database_of(cells[0]) or any(re.match(r"GO:\d", text) for text in cells):
            break  # data, where a cell that reads "protein" is no header
        keys = {column_key(text) for text in cells}
        if not keys.isdisjoint([*PROTEIN_COLUMNS, *value_columns]):
            header, first = cells, first[index + 1 :]
            break
        if sum(map(bool, cells)) > 1 and index >= 5 and not cells[0].startswith("#"):
            break  # too far down for a title
    kept = (row for row in chain(first, rows) if row[1] != header and not row[1][0].startswith(COMMENT_MARKS))
    return Table(header, kept)
