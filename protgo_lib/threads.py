"""Keeping torch's threads from fighting over a busy machine."""

import os


def limit_spinning() -> None:
    """Make idle OpenMP threads sleep soon. Call it before torch is imported; child processes inherit it.

    By default they spin for milliseconds, which slows training severely when another job shares the cores.
    """
    os.environ.setdefault("GOMP_SPINCOUNT", "3000")
