from pathlib import Path
from typing import TYPE_CHECKING

from protgo_lib.logs import log_to
from protgo_lib.sources.downloads.client import Client
from protgo_lib.sources.downloads.provenance import write_provenance
from protgo_lib.sources.downloads.sources import Job, write_source
from protgo_lib.tables import write_skipped

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    output = snakemake.output
    client = Client(snakemake.config["downloads"], Path(snakemake.input.snapshot).read_text().strip())
    job = Job(client, snakemake.params.source, dict(snakemake.input.items()))
    write_skipped(output.skipped, write_source(job, output.file))
    write_provenance(job, output.file, output.checksums, output.provenance)
