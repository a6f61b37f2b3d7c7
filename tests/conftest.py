from itertools import islice

import pytest
from example_data import EXAMPLE

from protgo_lib.proteins.inputs import read_inputs
from protgo_lib.threads import limit_spinning

limit_spinning()


@pytest.fixture(scope="session")
def example_proteins():
    return list(islice(read_inputs([EXAMPLE / "structures.tar.xz"], min_length=30), 400))
