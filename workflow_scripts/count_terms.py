from typing import TYPE_CHECKING

import pandas as pd

from protgo_lib.logs import log_to
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.information import read_fixed_terms, term_table
from protgo_lib.tables import write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    go = GeneOntology.from_json(snakemake.input.ontology)
    labels, fixed_terms = pd.read_parquet(snakemake.input.labels), read_fixed_terms(snakemake.input.terms, go)
    write_tsv(
        snakemake.output[0],
        term_table(labels, go, min_count=snakemake.params.min_count, fixed_terms=fixed_terms),
    )
