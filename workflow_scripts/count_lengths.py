from typing import TYPE_CHECKING

from protgo_lib.logs import log_to
from protgo_lib.splits.resampling import resampling_table
from protgo_lib.tables import read_tsv, write_tsv

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    split = read_tsv(snakemake.input.split, numeric=["length"])
    lengths = split.loc[split["part"] == "train", "length"]
    write_tsv(snakemake.output[0], resampling_table(lengths, snakemake.params.method))
