"""Writing predictions as TSV, Parquet, CAFA or GAF."""

import gzip
from collections.abc import Iterable, Iterator
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from protgo_lib.files import StrPath, atomic_path
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.prediction.rows import ROWS
from protgo_lib.sources.ids import accession_of
from protgo_lib.tables import print_tsv
from protgo_lib.training.manifest import ONTOLOGY, model_fingerprint

ASPECTS = {"MF": "F", "BP": "P", "CC": "C"}
RELATIONS = {"MF": "enables", "BP": "involved_in", "CC": "located_in"}
PROTEIN_COMPLEX = "GO:0032991"  # GAF relates a protein to a complex by part_of
UNIDENTIFIED_TAXON = 32644


def format_of(path: StrPath) -> str:
    suffix = Path(str(path).lower().removesuffix(".gz")).suffix[1:]
    return suffix if suffix in ("parquet", "gaf", "cafa") else "tsv"


def write_predictions(
    path: StrPath,
    chunks: Iterable[pa.Table],
    file_format: str,
    model: StrPath,
    taxon: int | None,
    scratch: Path | None = None,
) -> None:
    """Write chunks of `ROWS`. The file appears, or replaces an older one, only when it is whole."""
    if file_format == "parquet":
        return write_parquet_rows(path, chunks, scratch)
    opener = gzip.open if str(path).lower().endswith(".gz") else open
    frames = (chunk.to_pandas() for chunk in chunks)
    with (
        atomic_path(path, scratch) as temporary,
        opener(temporary, "wt", encoding="utf-8", newline="") as stream,
    ):
        if file_format == "gaf":
            stream.writelines(_gaf_lines(frames, model, taxon or UNIDENTIFIED_TAXON))
        elif file_format == "cafa":
            stream.writelines(_cafa_lines(frames))
        else:
            stream.write("\t".join(ROWS.names) + "\n")
            for rows in frames:
                print_tsv(stream, rows, header=False)


def write_parquet_rows(path: StrPath, chunks: Iterable[pa.Table], scratch: Path | None = None) -> None:
    with (
        atomic_path(path, scratch) as temporary,
        pq.ParquetWriter(temporary, ROWS, compression="zstd") as writer,
    ):
        for chunk in chunks:
            writer.write_table(chunk)


def _single_words(rows: pd.DataFrame) -> pd.Series:
    return rows["protein"].str.replace(r"\s+|^!", "_", regex=True)


def _cafa_lines(frames: Iterable[pd.DataFrame]) -> Iterator[str]:
    for rows in frames:
        # Rounded down, so that no score crosses an evaluator's threshold. CAFA allows no score of 0.
        thousandths = np.floor(rows["score"].to_numpy(np.float64) * 1000 + 1e-4)
        lines = zip(_single_words(rows), rows["term"], thousandths / 1000, strict=True)
        yield from (f"{protein}\t{term}\t{score:.3f}\n" for protein, term, score in lines if score)


def _gaf_lines(frames: Iterable[pd.DataFrame], model: StrPath, taxon: int) -> Iterator[str]:
    go, reference = GeneOntology.from_json(Path(model, ONTOLOGY)), f"protgo:{model_fingerprint(model)}"
    ending = ["", "", "protein", f"taxon:{taxon}", f"{date.today():%Y%m%d}", "protgo", "", ""]
    yield f"!gaf-version: 2.2\n!generated-by: protgo\n!date-generated: {date.today()}\n"
    for rows in frames:
        for protein, term, ontology in zip(_single_words(rows), rows["term"], rows["ontology"], strict=True):
            database = "UniProtKB" if accession_of(protein) == protein else "protgo"
            relation = "part_of" if PROTEIN_COMPLEX in go.lineage(term) else RELATIONS[ontology]
            cells = [database, protein, protein, relation, term, reference, "IEA", "", ASPECTS[ontology]]
            yield "\t".join([*cells, *ending]) + "\n"
