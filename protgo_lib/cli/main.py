"""The command group, and the one place where errors become messages."""

from typing import Any

import click

from protgo_lib.cli.inspect import inspect
from protgo_lib.errors import ProtgoError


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


main.add_command(inspect)
