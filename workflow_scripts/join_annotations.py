from typing import TYPE_CHECKING

import pyarrow.parquet as pq

from protgo_lib.logs import log_to
from protgo_lib.prediction.formats import write_predictions

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    shards = map(pq.ParquetFile, snakemake.input.shards)
    chunks = (shard.read_row_group(group) for shard in shards for group in range(shard.num_row_groups))
    write_predictions(
        snakemake.output[0], chunks, snakemake.params.format, snakemake.input.model, snakemake.params.taxon
    )
