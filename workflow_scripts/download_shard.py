from pathlib import Path
from typing import TYPE_CHECKING

from protgo_lib.logs import log_to
from protgo_lib.sources.downloads.client import Client
from protgo_lib.sources.downloads.structures import fetch_shard

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    client = Client(snakemake.config["downloads"], Path(snakemake.input.snapshot).read_text().strip())
    shard, shards = int(snakemake.wildcards.shard), int(snakemake.wildcards.shards)
    fetch_shard(client, snakemake.params.source, snakemake.input.ids, shard, shards)
