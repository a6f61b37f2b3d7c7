from dataclasses import asdict
from typing import TYPE_CHECKING

from protgo_lib.embedding.weights import identify, load_esm
from protgo_lib.files import write_json
from protgo_lib.logs import log_to

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    name = snakemake.params.model
    write_json(snakemake.output[0], asdict(identify(load_esm(name), name)))
