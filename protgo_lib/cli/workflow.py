"""`protgo init` and `protgo run`."""

import os
import re
import sys
from pathlib import Path

import click

from protgo_lib.errors import ProtgoError

# A checkout has the workflow beside the library; a wheel has it in a folder of its own.
_BESIDE = Path(__file__).resolve().parents[2]
WORKFLOW = _BESIDE if (_BESIDE / "rules/common.smk").exists() else _BESIDE / "protgo_workflow"
INTRODUCTION = """\
# `protgo run` reads this file. As it stands, the embedded example is run.
# To train on your own proteins, remove the first "# " from the lines below and set the paths.
# Every other setting, with its default, is in {defaults}

"""


@click.command()
@click.argument("folder", metavar="DIR", type=click.Path(file_okay=False, path_type=Path))
def init(folder: Path) -> None:
    """Make a working folder with a commented config."""
    config = folder / "config.yaml"
    if config.exists():
        raise ProtgoError(f"{config} exists already, and was left as it is")
    template = (WORKFLOW / "config/datasets/own_data.yaml").read_text(encoding="utf-8")
    folder.mkdir(parents=True, exist_ok=True)
    introduction = INTRODUCTION.format(defaults=WORKFLOW / "config/config.yaml")
    config.write_text(introduction + re.sub(r"(?m)^(?=.)", "# ", template), encoding="utf-8")
    click.echo(f"Edit {config}, then call `protgo run` in that folder.", err=True)


@click.command(context_settings={"ignore_unknown_options": True})
@click.argument("arguments", metavar="[ARGS]...", nargs=-1, type=click.UNPROCESSED)
def run(arguments: tuple[str, ...]) -> None:
    """Run the workflow in this folder, on all cores. ARGS go to Snakemake.

    Packaged files can be named as in a checkout: config/datasets/ecoli.yaml, config/profiles/slurm.
    """
    chosen = any(re.match(r"-[cj]|--(cores|jobs|profile|executor)", argument) for argument in arguments)
    command = [
        sys.executable,
        "-m",
        "snakemake",
        "--rerun-incomplete",
        *([] if chosen else ["--cores", "all"]),
    ]
    os.execv(
        sys.executable, [*command, "--snakefile", str(WORKFLOW / "Snakefile"), *map(_packaged, arguments)]
    )


def _packaged(argument: str) -> str:
    is_packaged = (
        argument.startswith("config/") and not Path(argument).exists() and (WORKFLOW / argument).exists()
    )
    return str(WORKFLOW / argument) if is_packaged else argument
