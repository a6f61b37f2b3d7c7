"""Choosing which structures a dataset built afresh should download."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from protgo_lib.errors import ProtgoError
from protgo_lib.files import StrPath, digest
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.information import read_vocabulary
from protgo_lib.ontology.labels import propagate
from protgo_lib.sources.delimited import MAX_TABLE_BYTES
from protgo_lib.sources.ids import pdb_chain_id
from protgo_lib.sources.labels import read_labels
from protgo_lib.sources.streams import open_text

# Chains of one UniProt entry are the same protein when they overlap by this share of both.
SAME_REGION = 0.8
MOST_UNKNOWN_RESIDUES = 0.1


def representative_chains(seqres: Path, uniprot: Path, go: Path, min_length: int) -> pd.DataFrame:
    """Return one annotated chain, with its accession, for each region of each UniProt entry in the PDB.

    That drops the copies and point mutants, which are most of the archive, before any download.
    The workflow's own alignments then remove what is still redundant between entries.
    """
    keys = ["PDB", "CHAIN"]
    mapped = _read_sifts(uniprot, [*keys, "SP_PRIMARY", "SP_BEG", "SP_END"])
    mapped = mapped[mapped["SP_BEG"].str.isdecimal() & mapped["SP_END"].str.isdecimal()]
    chains = (
        mapped.astype({"SP_BEG": int, "SP_END": int})
        .groupby(keys, as_index=False)
        .agg(
            accession=("SP_PRIMARY", "first"),
            accessions=("SP_PRIMARY", "nunique"),
            start=("SP_BEG", "min"),
            end=("SP_END", "max"),
        )
    )
    chains = chains[chains["accessions"] == 1]  # a fusion would carry the labels of both its parts
    chains = chains.merge(_read_sifts(go, keys).drop_duplicates()).merge(_read_seqres(seqres, min_length))
    chains["entry_size"] = chains.groupby("PDB")["CHAIN"].transform("size")
    # Small entries first: they download faster, and their chains are more often fully resolved.
    chains = chains.sort_values(["entry_size", "length", *keys], ascending=[True, False, True, True])

    regions: dict[str, list[range]] = defaultdict(list)
    chosen = []
    for chain in chains.drop_duplicates("sequence").itertuples():
        region = range(chain.start, chain.end + 1)
        if not any(_same_region(region, other) for other in regions[chain.accession]):
            regions[chain.accession].append(region)
            chosen.append((pdb_chain_id(chain.PDB, chain.CHAIN), chain.accession))
    return pd.DataFrame(sorted(chosen), columns=["protein", "accession"])


def _same_region(one: range, other: range) -> bool:
    overlap = min(one.stop, other.stop) - max(one.start, other.start)
    return overlap >= SAME_REGION * max(len(one), len(other))


def _read_sifts(path: Path, columns: list[str]) -> pd.DataFrame:
    options = {"sep": "\t", "skiprows": 1, "usecols": columns, "dtype": str, "na_filter": False}
    with open_text(path, MAX_TABLE_BYTES) as stream:
        return pd.concat(rows.drop_duplicates() for rows in pd.read_csv(stream, chunksize=10**6, **options))


def _read_seqres(path: Path, min_length: int) -> pd.DataFrame:
    rows = []
    with open_text(path, MAX_TABLE_BYTES) as lines:
        # The file never wraps a sequence.
        for header, sequence in zip(lines, map(str.strip, lines), strict=True):
            name, molecule = header[1:].split()[:2]
            known = sequence.count("X") <= MOST_UNKNOWN_RESIDUES * len(sequence)
            if molecule == "mol:protein" and len(sequence) >= min_length and known:
                rows.append((*name.rsplit("_", 1), sequence, len(sequence)))
    return pd.DataFrame(rows, columns=["PDB", "CHAIN", "sequence", "length"])


def rare_term_proteins(
    ic: StrPath, labels: Sequence[StrPath], ontology: StrPath, min_ic: float, per_term: int
) -> pd.DataFrame:
    """Return up to `per_term` of the labelled proteins for each predicted term with an IC above `min_ic`.

    The IC table of a split counts training proteins only, so no held-out label sways the choice.
    """
    vocabulary = read_vocabulary(ic)
    rare = vocabulary.loc[vocabulary["ic"] > min_ic, "term"]
    if rare.empty:
        raise ProtgoError(
            f"no predicted term in {ic} has an IC above {min_ic} (the highest is {vocabulary['ic'].max()}); "
            "lower min_ic"
        )
    annotations = pd.concat([read_labels(path) for path in labels])
    carriers = propagate(annotations, GeneOntology.from_obo(ontology))
    carriers = carriers[carriers["term"].isin(rare)]
    # One arbitrary order for all terms: a protein that serves several is downloaded for them all.
    carriers = carriers.sort_values("protein", key=lambda proteins: proteins.map(digest))
    return pd.DataFrame({"protein": sorted(set(carriers.groupby("term").head(per_term)["protein"]))})
