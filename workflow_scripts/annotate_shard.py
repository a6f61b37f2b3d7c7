from typing import TYPE_CHECKING

from protgo_lib.hardware import choose_hardware
from protgo_lib.logs import log_to
from protgo_lib.prediction.formats import write_parquet_rows
from protgo_lib.prediction.predictor import Predictor
from protgo_lib.prediction.rows import Selection
from protgo_lib.prediction.stream import annotate_chunks, resumable
from protgo_lib.proteins.table import read_proteins

if TYPE_CHECKING:
    from snakemake.iocontainers import snakemake

with log_to(snakemake.log[0]):
    hardware = choose_hardware(
        snakemake.config["compute"]["device"], snakemake.params.precision, snakemake.threads
    )
    predictor, selection = Predictor(snakemake.input.model, hardware), Selection(**snakemake.params.selection)
    proteins = read_proteins(
        snakemake.input.proteins, int(snakemake.wildcards.shard), int(snakemake.wildcards.shards)
    )
    with resumable(snakemake.output[0]) as saved:
        write_parquet_rows(snakemake.output[0], annotate_chunks(predictor, proteins, selection, saved), saved)
