from itertools import islice

import pytest
from example_data import EXAMPLE
from small_run import SmallRun

from protgo_lib.proteins.inputs import read_inputs
from protgo_lib.threads import limit_spinning

limit_spinning()


@pytest.fixture(scope="session")
def example_proteins():
    return list(islice(read_inputs([EXAMPLE / "structures.tar.xz"], min_length=30), 400))


@pytest.fixture(scope="session")
def finished(tmp_path_factory):
    """A finished small run. Tests only read it."""
    run = SmallRun.create(tmp_path_factory.mktemp("finished"))
    run.complete()
    return run


@pytest.fixture
def run(finished, tmp_path):
    """A copy of the finished run, to change."""
    return finished.copy(tmp_path / "run")
