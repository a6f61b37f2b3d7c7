"""`protgo embed`."""

from dataclasses import asdict
from pathlib import Path
from typing import Any

import click

from protgo_lib.cli import options


@click.command()
@options.inputs
@click.option("--esm", required=True, metavar="NAME|DIR", help="Such as facebook/esm2_t12_35M_UR50D.")
@options.output_folder
@options.min_length
@options.hardware
def embed(inputs: tuple[str, ...], esm: str, output: Path, min_length: int, **hardware: Any) -> None:
    """Write per-residue ESM embeddings as Parquet. Sequences that the folder holds are not embedded again."""
    from protgo_lib.proteins.inputs import read_inputs
    from protgo_lib.proteins.tally import Tally

    tally = Tally()
    sequences = {p.id: p.sequence for p in tally.readable(read_inputs(inputs, min_length=min_length))}

    from protgo_lib.embedding.encoder import Encoder
    from protgo_lib.embedding.store import EmbeddingStore, relative_to_index
    from protgo_lib.files import write_json
    from protgo_lib.hardware import choose_hardware
    from protgo_lib.tables import EMBEDDING_INDEX, write_parquet

    encoder = Encoder.load(esm, choose_hardware(**hardware))
    index = EmbeddingStore(output, encoder.identity, encoder.hardware.precision).ensure(
        sequences, encoder.embed
    )
    write_parquet(output / "index.parquet", relative_to_index(index, output), EMBEDDING_INDEX)
    write_json(output / "esm.json", asdict(encoder.identity))
    options.report_skipped(tally.skipped, output / "skipped.tsv")
    click.echo(f"{len(index):,} proteins are listed in {output / 'index.parquet'}", err=True)
