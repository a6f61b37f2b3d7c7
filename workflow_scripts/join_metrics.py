from typing import TYPE_CHECKING

import pandas as pd

from protgo_lib.logs import log_to
from protgo_lib.tables import read_tsv, write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    write_tsv(snakemake.output[0], pd.concat(map(read_tsv, snakemake.input)))
