from pathlib import Path

from snakemake.script import snakemake

from protgo_lib.logs import log_to
from protgo_lib.sources.downloads.client import Client
from protgo_lib.sources.downloads.structures import fetch_shard

with log_to(snakemake.log[0]):
    client = Client(snakemake.config["downloads"], Path(snakemake.input.snapshot).read_text().strip())
    shard, shards = int(snakemake.wildcards.shard), int(snakemake.wildcards.shards)
    fetch_shard(client, snakemake.params.source, snakemake.input.ids, shard, shards)
