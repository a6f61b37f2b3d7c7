"""The command group, and the one place where errors become messages."""

from typing import Any

import click

from protgo_lib.cli.embed import embed
from protgo_lib.cli.evaluate import evaluate
from protgo_lib.cli.explain import explain
from protgo_lib.cli.inspect import inspect
from protgo_lib.cli.predict import predict
from protgo_lib.cli.workflow import init, run
from protgo_lib.errors import ProtgoError
from protgo_lib.threads import limit_spinning


class Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly when a pager or `head` closes the pipe
        except (ProtgoError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="protgo")
def main() -> None:
    """Predict Gene Ontology terms from protein structure and sequence."""
    limit_spinning()


for command in (init, run, inspect, embed, predict, explain, evaluate):
    main.add_command(command)
