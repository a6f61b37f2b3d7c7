"""Matching annotation files to a dataset's proteins."""

from collections.abc import Sequence

import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath
from protgo_lib.sources.ids import match_ids, require_overlap
from protgo_lib.sources.labels import read_labels
from protgo_lib.sources.protein_tables import read_accessions

# GO's "experimental" group, with its high-throughput counterparts.
EXPERIMENTAL = ("EXP", "IDA", "IPI", "IMP", "IGI", "IEP", "HTP", "HDA", "HMP", "HGI", "HEP")


def collect_accessions(proteins: pd.DataFrame, tables: Sequence[StrPath]) -> pd.DataFrame:
    """Return each protein's UniProt accessions, from its own file and from the tables."""
    found = [proteins.loc[proteins["accession"] != "", ["protein", "accession"]]]
    for path in tables:
        table = read_accessions(path)
        require_overlap(table["protein"], proteins["protein"], f"accessions in {path}")
        found.append(table.assign(protein=match_ids(table["protein"], proteins["protein"])).dropna())
    return pd.concat(found).drop_duplicates().sort_values(["protein", "accession"])


def match_annotations(
    files: Sequence[StrPath], proteins: pd.Series, accessions: pd.DataFrame
) -> pd.DataFrame:
    """Read annotations and key them by protein. A file may name a protein by its id or by its accession."""
    names = pd.concat(
        [
            pd.DataFrame({"protein": proteins, "name": proteins}),
            accessions.rename(columns={"accession": "name"}),
        ]
    ).drop_duplicates()
    known = names["name"].unique().tolist()
    matched = []
    for path in files:
        table = read_labels(path).rename(columns={"protein": "name"})
        # Judge by the better kind of name, or knowing accessions would halve the share that can match.
        by_accession = table["name"].isin(accessions["accession"]).sum() > table["name"].isin(proteins).sum()
        require_overlap(
            table["name"], accessions["accession"] if by_accession else proteins, f"labels in {path}"
        )
        matched.append(table.assign(name=match_ids(table["name"], known)).merge(names, on="name"))
    return pd.concat(matched).drop(columns="name").drop_duplicates()


def filter_evidence(annotations: pd.DataFrame, evidence: str | Sequence[str]) -> pd.DataFrame:
    """Keep `all` annotations, the `experimental` ones, or those with the listed codes."""
    if evidence == "all":
        return annotations
    if (annotations["evidence"] == "").any():
        raise ProtgoError("labels cannot be filtered by evidence: some have no evidence code (GAF files do)")
    codes = EXPERIMENTAL if evidence == "experimental" else [code.upper() for code in evidence]
    return annotations[annotations["evidence"].isin(codes)]
