"""Arguments and options that several commands take."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from protgo_lib.prediction import MIN_LENGTH

inputs = click.argument("inputs", metavar="INPUT...", nargs=-1, required=True)
output_folder = click.option(
    "-o",
    "--output",
    required=True,
    type=click.Path(file_okay=False, path_type=Path),
    help="The folder to write into.",
)
moved_esm = click.option(
    "--esm", metavar="NAME|DIR", help="Where the model's ESM weights are, if they have moved."
)
min_length = click.option(
    "--min-length", type=click.IntRange(1), default=MIN_LENGTH, show_default=True, help="Skip shorter chains."
)


def hardware(command: Any) -> Any:
    device = click.option(
        "--device",
        type=click.Choice(["auto", "cpu", "cuda"]),
        default="auto",
        help="By default a GPU, if there is one.",
    )
    precision = click.option(
        "--precision",
        type=click.Choice(["auto", "bf16", "fp32"]),
        default="auto",
        help="By default bf16, where it is fast.",
    )
    threads = click.option("--threads", type=click.IntRange(1), help="By default one for each core.")
    return device(precision(threads(command)))


def report_skipped(skipped: Sequence[tuple[str, str]], path: Path) -> None:
    """List what was left out in a file, and its first entries on screen."""
    from protgo_lib.tables import write_skipped

    if not skipped:
        path.unlink(missing_ok=True)  # an earlier run's
        return
    write_skipped(path, skipped)
    for name, reason in skipped[:10]:
        click.echo(f"Skipped {name}: {reason}", err=True)
    click.echo(f"{len(skipped):,} skipped in all: see {path}", err=True)
