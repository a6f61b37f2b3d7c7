from typing import TYPE_CHECKING

from protgo_lib.logs import log_to
from protgo_lib.proteins.table import read_sequences
from protgo_lib.splits.similarity import search
from protgo_lib.tables import PAIRS, write_parquet

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    sequences = read_sequences(snakemake.input.proteins)
    queries = dict(list(sequences.items())[int(snakemake.wildcards.shard) :: int(snakemake.wildcards.shards)])
    pairs = search(queries, sequences, threads=snakemake.threads, **snakemake.params.similarity)
    write_parquet(snakemake.output[0], pairs, PAIRS)
