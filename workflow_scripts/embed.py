from pathlib import Path
from typing import TYPE_CHECKING

from protgo_lib.embedding.encoder import Encoder
from protgo_lib.embedding.identity import EsmIdentity
from protgo_lib.embedding.store import EmbeddingStore, relative_to_index, shard_of
from protgo_lib.hardware import choose_hardware
from protgo_lib.logs import log_to
from protgo_lib.proteins.graphs import write_graphs
from protgo_lib.proteins.table import read_bare_sequences, read_sequences
from protgo_lib.tables import EMBEDDING_INDEX, write_parquet

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    hardware = choose_hardware(
        snakemake.config["compute"]["device"], snakemake.params.precision, snakemake.threads
    )
    encoder = Encoder.restore(EsmIdentity.from_json(snakemake.input.esm), hardware)
    shard = int(snakemake.wildcards.shard), int(snakemake.wildcards.shards)
    sequences = shard_of(read_sequences(snakemake.input.proteins), *shard)
    store = EmbeddingStore(snakemake.params.store, encoder.identity, hardware.precision)
    index = relative_to_index(store.ensure(sequences, encoder.embed), Path(snakemake.input.esm).parent)
    write_parquet(snakemake.output.index, index, EMBEDDING_INDEX)
    bare = [name for name in read_bare_sequences(snakemake.input.proteins) if name in sequences]
    write_graphs(
        snakemake.output.graphs, ((name, encoder.embed_with_contacts(sequences[name])[1]) for name in bare)
    )
