"""Cutting proteins that are too long for ESM into overlapping windows."""

import math
from itertools import pairwise
from typing import NamedTuple

WINDOW = 1022  # ESM's training length, less its two end tokens
MIN_OVERLAP = 256


class Window(NamedTuple):
    """ESM reads residues `start:stop`, and the result is kept for `keep_start:keep_stop`."""

    start: int
    stop: int
    keep_start: int
    keep_stop: int


def windows(length: int) -> list[Window]:
    """Cover a protein evenly. Each residue is kept from the window where it is furthest from an edge."""
    if length <= WINDOW:
        return [Window(0, length, 0, length)]
    steps = math.ceil((length - WINDOW) / (WINDOW - MIN_OVERLAP))
    starts = [(length - WINDOW) * step // steps for step in range(steps + 1)]
    cuts = [0, *((left + WINDOW + right) // 2 for left, right in pairwise(starts)), length]
    return [Window(start, start + WINDOW, *kept) for start, kept in zip(starts, pairwise(cuts), strict=True)]
