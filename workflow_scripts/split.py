from typing import TYPE_CHECKING

import pandas as pd

from protgo_lib.logs import log_to
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.information import read_fixed_terms
from protgo_lib.proteins.table import read_sequences
from protgo_lib.splits.dataset import PARTS, Dataset
from protgo_lib.splits.methods import make_split
from protgo_lib.tables import LABELS, read_parquets, write_parquet, write_skipped, write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    given, settings = snakemake.input, snakemake.params.settings
    go = GeneOntology.from_json(given.ontology)
    dataset = Dataset(
        read_sequences(given.proteins),
        pd.read_parquet(given.accessions),
        read_parquets(given.pairs),
        pd.read_parquet(given.annotations),
        go,
        snakemake.params.evidence,
        read_fixed_terms(snakemake.params.terms, go),
    )
    if settings["method"] == "structural":
        settings |= {"proteins": given.proteins, "threads": snakemake.threads}
    split = make_split(dataset, settings)
    write_tsv(snakemake.output.table, split.table(dataset))
    write_skipped(snakemake.output.skipped, sorted(split.skipped.items()))
    for part in PARTS:
        write_parquet(snakemake.output[part], split.labels_of(part), LABELS)
