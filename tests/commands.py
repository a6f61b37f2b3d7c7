"""Calling `protgo` inside the test's process, which spares each call the import of torch."""

from click.testing import CliRunner

from protgo_lib.cli.main import main


def protgo(*arguments, status=0):
    """Return what the command printed. An error that would show as a traceback is raised."""
    result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result.output
