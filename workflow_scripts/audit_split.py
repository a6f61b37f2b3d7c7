from typing import TYPE_CHECKING

import pandas as pd

from protgo_lib.logs import log_to
from protgo_lib.proteins.table import read_sequences
from protgo_lib.splits.audit import SEPARATING_METHODS, audit_split
from protgo_lib.tables import read_tsv, write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    audit = audit_split(
        read_tsv(snakemake.input.split).set_index("protein")["part"],
        read_sequences(snakemake.input.proteins),
        pd.read_parquet(snakemake.input.accessions),
        identity=snakemake.params.identity,
        promised=snakemake.params.method in SEPARATING_METHODS,
        threads=snakemake.threads,
        **snakemake.params.similarity,
    )
    write_tsv(snakemake.output[0], audit)
