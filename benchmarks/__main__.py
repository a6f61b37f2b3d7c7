"""The command line of the benchmarks."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import click

from protgo_lib.cli import options
from protgo_lib.proteins.inputs import read_inputs
from protgo_lib.proteins.protein import Protein
from protgo_lib.proteins.tally import Tally
from protgo_lib.threads import limit_spinning

EXAMPLE = str(Path(__file__).parents[1] / "resources/example/structures.tar.xz")
structures = click.option("--structures", default=EXAMPLE, help="Real proteins; by default the example's.")
repeats = click.option("--repeats", default=3, show_default=True)


def read(path: str) -> list[Protein]:
    return list(Tally().readable(read_inputs([path], min_length=30)))


def show(rows: Iterable[dict[str, Any]]) -> None:
    for number, row in enumerate(rows):
        if not number:
            print(*row, sep="\t")
        cells = (v if isinstance(v, str) else f"{v:.0f}" if v >= 100 else f"{v:.3g}" for v in row.values())
        print(*cells, sep="\t", flush=True)


@click.group()
def main() -> None:
    """Each command prints TSV. Run them on an idle machine."""
    limit_spinning()


@main.command()
@structures
@click.option("--esm", default="facebook/esm2_t6_8M_UR50D", show_default=True)
@click.option("--residues", default=8000, show_default=True, help="In each sample; raise it for a GPU.")
@repeats
@options.hardware
def embedding(structures: str, esm: str, residues: int, repeats: int, **hardware: Any) -> None:
    """Embedding, against fair-esm and transformers."""
    from benchmarks.embedding import compare_embedding
    from protgo_lib.hardware import choose_hardware

    show(compare_embedding(read(structures), esm, choose_hardware(**hardware), residues, repeats))


@main.command()
@structures
@click.option("--batches", default=1, show_default=True, help="In each sample; raise it for a GPU.")
@repeats
@options.hardware
def training(structures: str, batches: int, repeats: int, **hardware: Any) -> None:
    """Training, against plain PyG and against preloaded batches."""
    from benchmarks.training import compare_training
    from protgo_lib.hardware import choose_hardware

    show(compare_training(read(structures), choose_hardware(**hardware), batches, repeats))


@main.command()
@structures
@click.option("--cap-mb", default=2048, show_default=True)
def memory(structures: str, cap_mb: int) -> None:
    """Train from an embedding store that is larger than the memory allowed."""
    from benchmarks.training import train_under_cap
    from protgo_lib.hardware import choose_hardware

    show(train_under_cap(read(structures), choose_hardware("cpu"), cap_mb))


@main.command()
@click.argument("models", nargs=-1, required=True)
@structures
def commands(models: tuple[str, ...], structures: str) -> None:
    """Time and memory of `protgo embed`, `protgo predict` and the Python API."""
    from benchmarks.commands import time_commands

    show(time_commands(structures, models))


@main.command()
@click.argument("model")
@structures
def annotation(model: str, structures: str) -> None:
    """How much `protgo predict` adds to the time that ESM takes."""
    from benchmarks.commands import time_annotation

    show(time_annotation(structures, model))


@main.command()
@click.argument("model")
@structures
@click.option("--proteins", default=60, show_default=True)
def masking(model: str, structures: str, proteins: int) -> None:
    """Mask the most important residues, and random ones, of proteins that the model was not trained on."""
    from benchmarks.masking import compare_masking
    from benchmarks.measuring import samples
    from protgo_lib import load_model

    predictor = load_model(model)
    trained = set(predictor.model.reference.proteins)
    unseen = [protein for protein in read(structures) if protein.id not in trained]
    show(compare_masking(predictor, dict(samples(unseen))["mixed"][:proteins]))


@main.command()
@structures
@click.option("--labels", required=True, help="Of the structures.")
@click.option("--count", default=100_000, show_default=True)
@options.output_folder
def mutants(structures: str, labels: str, count: int, output: Path) -> None:
    """Write a dataset of any size, to measure how the workflow scales."""
    from benchmarks.mutants import write_mutants

    write_mutants(read(structures), labels, count, output)
    print(f"Wrote {output}/structures.tar and labels.tsv", file=sys.stderr)


main()
