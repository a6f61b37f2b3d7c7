from typing import TYPE_CHECKING

from protgo_lib.logs import log_to
from protgo_lib.proteins.inputs import read_inputs
from protgo_lib.proteins.table import only_listed, write_proteins
from protgo_lib.sources.protein_tables import read_ids
from protgo_lib.tables import write_skipped

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    items = read_inputs(
        snakemake.input.structures, min_length=snakemake.params.min_length, workers=snakemake.threads
    )
    if snakemake.input.listed:
        items = only_listed(items, [name for path in snakemake.input.listed for name in read_ids(path)])
    write_skipped(snakemake.output.skipped, write_proteins(snakemake.output.proteins, items))
