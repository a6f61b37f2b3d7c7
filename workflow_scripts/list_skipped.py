from typing import TYPE_CHECKING

import pandas as pd

from protgo_lib.logs import log_to
from protgo_lib.tables import read_tsv, write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    given = snakemake.input
    stages = [
        *(("download", path) for path in given.download),
        ("proteins", given.proteins),
        ("labels", given.labels),
        *((f"split {name}", path) for name, path in zip(snakemake.params.splits, given.splits, strict=True)),
    ]
    write_tsv(snakemake.output[0], pd.concat(read_tsv(path).assign(stage=stage) for stage, path in stages))
