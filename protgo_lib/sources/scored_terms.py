"""Tables that give terms a number: any tool's predictions, and weights."""

import math
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.sources.delimited import Table, cell, open_table, parse_table, protein_of
from protgo_lib.sources.labels import CHUNK_ROWS, TERM_COLUMNS, terms_in
from protgo_lib.tables import unguarded

PREDICTION_COLUMNS = ["protein", "term", "score"]
SCORE_COLUMNS = ("score", "confidence", "probability", "prob", "prediction")
CAFA_KEYWORDS = ("AUTHOR", "MODEL", "KEYWORDS", "ACCURACY", "END")


def read_predictions(path: StrPath) -> pd.DataFrame:
    """Return `protein, term, score` from Parquet, a table with those columns, or CAFA's format."""
    if Path(path).suffix.lower() == ".parquet":
        try:
            predictions = pd.read_parquet(path, columns=PREDICTION_COLUMNS)
        except ValueError as error:
            raise ProtgoError(f"{path}: expected Parquet with the columns protein, term and score") from error
    else:
        predictions = _read_text_predictions(path)
    if len(wrong := predictions[~predictions["score"].between(0, 1)]):
        protein, term, score = wrong.iloc[0]
        raise ProtgoError(f"{path}: {protein} has the score {score:g} for {term}; scores lie from 0 to 1")
    return predictions


def read_term_values(path: StrPath, names: Sequence[str]) -> pd.Series:
    """Return a number for each term: from the first column of these `names`, or else from the second."""
    with open_table(path) as (head, rest):
        table = parse_table(head, rest, TERM_COLUMNS)
        values: dict[str, float] = {}
        for line, _, term, value in _numbered_terms(table, 0, names):
            if value < 0 or values.setdefault(term, value) != value:
                raise ProtgoError(f"line {line}: {term} needs one {names[0]}, of 0 or more")
        if not values:
            raise ProtgoError(f"expected rows of a GO id and its {names[0]}")
        return pd.Series(values)


def _read_text_predictions(path: StrPath) -> pd.DataFrame:
    with open_table(path) as (head, rest):
        table = parse_table(head, rest, [*TERM_COLUMNS, *SCORE_COLUMNS])
        id_columns = table.id_columns([table.column(TERM_COLUMNS), table.column(SCORE_COLUMNS)])

        def rows() -> Iterator[tuple[str, str, float]]:
            for line, cells, term, score in _numbered_terms(table, 1, SCORE_COLUMNS):
                if not (protein := protein_of(cells, id_columns)):
                    raise ProtgoError(f"line {line}: {term} has no protein id; every row needs one")
                yield protein, term, score

        remaining, chunks = rows(), []
        while chunk := list(islice(remaining, CHUNK_ROWS)):
            chunks.append(pd.DataFrame(chunk, columns=PREDICTION_COLUMNS))
        if not chunks:
            raise ProtgoError("no predictions found; expected rows of a protein id, a GO id and a score")
    predictions = pd.concat(chunks, ignore_index=True)
    return predictions.assign(protein=unguarded(predictions["protein"]))


def _numbered_terms(
    table: Table, term_place: int, names: Sequence[str]
) -> Iterator[tuple[int, list[str], str, float]]:
    """Yield each row's line, cells, term and number. With no header, the number follows the term."""
    term_column, number_column = table.column(TERM_COLUMNS), table.column(names)
    if not table.header:
        term_column, number_column = term_place, term_place + 1
    elif term_column is None or number_column is None:
        raise ProtgoError(
            f"the header needs the columns term and {names[0]}; it has {', '.join(table.header)}"
        )
    started = bool(table.header)
    for line, cells in table.rows:
        terms = terms_in(cell(cells, term_column), line, bare_numbers=bool(table.header))
        if not terms and (not started or cells[0].partition(" ")[0] in CAFA_KEYWORDS):
            continue
        started = True
        if len(terms) != 1:
            raise ProtgoError(f"line {line}: '{cell(cells, term_column)}' is not one GO id like GO:0005524")
        yield line, cells, terms[0], _number(cell(cells, number_column), line, names[0])


def _number(text: str, line: int, name: str) -> float:
    if name == "count" and not text.removesuffix(".0").isdecimal():  # 1,234 and 1.234 could be either
        raise ProtgoError(f"line {line}: write the count '{text}' in digits alone")
    try:
        value = float(text.removesuffix("%").replace(",", ".")) / (100 if text.endswith("%") else 1)
    except ValueError:
        value = math.nan
    if not math.isfinite(value):
        raise ProtgoError(f"line {line}: the {name} '{text}' is not a number")
    return value
