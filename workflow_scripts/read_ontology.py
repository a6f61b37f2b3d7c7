from typing import TYPE_CHECKING

from protgo_lib.files import write_json
from protgo_lib.logs import log_to
from protgo_lib.ontology.graph import GeneOntology

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    write_json(snakemake.output[0], GeneOntology.from_obo(snakemake.input[0]).to_dict())
