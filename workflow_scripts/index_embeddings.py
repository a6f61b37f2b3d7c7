from typing import TYPE_CHECKING

from protgo_lib.logs import log_to
from protgo_lib.tables import EMBEDDING_INDEX, read_parquets, write_parquet

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    write_parquet(snakemake.output[0], read_parquets(snakemake.input).sort_values("protein"), EMBEDDING_INDEX)
