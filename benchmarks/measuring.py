"""Samples of real proteins, and timing contenders side by side."""

import statistics
import time
from collections.abc import Callable, Iterator, Mapping, Sequence

import numpy as np
import torch

from protgo_lib.embedding.windows import WINDOW
from protgo_lib.proteins.protein import Protein
from protgo_lib.splits.resampling import length_class

Row = dict[str, object]


def samples(proteins: Sequence[Protein]) -> Iterator[tuple[str, list[Protein]]]:
    """Yield short, mixed and long proteins, shuffled. None needs windows, which the other programs lack."""
    fitting = [protein for protein in proteins if len(protein.sequence) <= WINDOW]
    shuffled = [fitting[n] for n in np.random.default_rng(0).permutation(len(fitting))]
    for name in ("short", "mixed", "long"):
        if chosen := [p for p in shuffled if name in ("mixed", length_class(len(p.sequence)))]:
            yield name, chosen


def seconds(contenders: Mapping[str, Callable[[], object]], repeats: int) -> dict[str, float]:
    """Return median times. Contenders take turns, so that a slow spell of the machine hits them alike."""
    times: dict[str, list[float]] = {name: [] for name in contenders}
    for _ in range(repeats):
        for name, run in contenders.items():
            start = time.perf_counter()
            run()
            if torch.cuda.is_available():
                torch.cuda.synchronize()
            times[name].append(time.perf_counter() - start)
    return {name: statistics.median(values) for name, values in times.items()}
