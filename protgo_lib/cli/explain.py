"""`protgo explain`."""

from pathlib import Path
from typing import Any

import click

from protgo_lib.cli import options


@click.command()
@click.argument("model")
@options.inputs
@click.option("--term", required=True, metavar="GO:…", help="The term to explain.")
@options.output_folder
@options.min_length
@options.moved_esm
@options.hardware
def explain(
    model: str,
    inputs: tuple[str, ...],
    term: str,
    output: Path,
    min_length: int,
    esm: str | None,
    **hardware: Any,
) -> None:
    """Show which residues a term's score rests on: a table, a plot and a structure for each protein."""
    from protgo_lib.proteins.inputs import read_inputs

    items = read_inputs(inputs, min_length=min_length)

    from protgo_lib.hardware import choose_hardware
    from protgo_lib.prediction.explanation import write_explanation
    from protgo_lib.prediction.importance import known_term, residue_importance
    from protgo_lib.prediction.predictor import Predictor
    from protgo_lib.proteins.tally import Tally

    predictor, tally = Predictor(model, choose_hardware(**hardware), esm), Tally()
    term = known_term(predictor.model, term)
    for protein in tally.readable(items):
        (example,) = predictor.examples([protein])
        score, importance = residue_importance(predictor.model, example, term, predictor.hardware)
        title = f"{protein.id}: {term} {predictor.model.go.terms[term].name}, score {score:.2f}"
        click.echo(f"{title}: {write_explanation(output, protein, term, title, importance)}.*", err=True)
    options.report_skipped(tally.skipped, output / "skipped.tsv")
