from typing import TYPE_CHECKING

from protgo_lib.logs import log_to
from protgo_lib.proteins.graphs import ContactRule, write_graphs
from protgo_lib.proteins.table import read_proteins

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    rule = ContactRule(**snakemake.params.contacts)
    proteins = read_proteins(
        snakemake.input.proteins, int(snakemake.wildcards.shard), int(snakemake.wildcards.shards)
    )
    write_graphs(snakemake.output[0], ((protein.id, rule.contacts(protein)) for protein in proteins))
