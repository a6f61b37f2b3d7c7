from typing import TYPE_CHECKING

import pandas as pd

from protgo_lib.evaluation.subsets import protein_subsets
from protgo_lib.evaluation.tables import metrics_table
from protgo_lib.logs import log_to
from protgo_lib.ontology.graph import GeneOntology
from protgo_lib.ontology.information import read_vocabulary
from protgo_lib.scores import Scores
from protgo_lib.tables import read_tsv, write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    given = snakemake.input
    table = metrics_table(
        [Scores.read(path) for path in given.scores],
        pd.read_parquet(given.test),
        pd.read_parquet(given.train),
        read_vocabulary(given.terms),
        protein_subsets(read_tsv(given.split, numeric=["length"]), given.subsets),
        GeneOntology.from_json(given.ontology),
    )
    names = {"split": snakemake.wildcards.split, "model": snakemake.wildcards.model}
    write_tsv(snakemake.output[0], table.assign(**names)[[*names, *table]])
