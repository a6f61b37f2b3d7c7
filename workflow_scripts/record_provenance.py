from typing import TYPE_CHECKING

from protgo_lib.files import write_json
from protgo_lib.logs import log_to
from protgo_lib.workflow.provenance import provenance

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    given = snakemake.input
    record = provenance(snakemake.params.config, given.files, given.downloads, given.ontology, given.esm)
    write_json(snakemake.output[0], record)
