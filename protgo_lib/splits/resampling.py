"""MEGA-GO's stratified resampling of training proteins to equal numbers of short, normal and long."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

LENGTH_CLASSES = ("short", "normal", "long")
# Without a limit, a class of three proteins would fill a third of every epoch.
MAX_REPEATS = 20


def length_class(lengths: ArrayLike) -> NDArray[np.str_]:
    """Short is under 100 residues, long is over 500."""
    return np.array(LENGTH_CLASSES)[np.digitize(np.asarray(lengths), [100, 501])]


def draw_epoch(lengths: ArrayLike, method: str, *, seed: int, epoch: int) -> NDArray[np.intp]:
    """Return the indices of the proteins that an epoch visits, shuffled.

    `balanced` draws afresh each epoch, as many proteins as there are, repeating the scarce classes.
    `downsample`, the paper's way, cuts every class to the smallest, once. `none` visits each protein.
    """
    classes = length_class(lengths)
    members = [np.flatnonzero(classes == name) for name in LENGTH_CLASSES if name in classes]
    rng = np.random.default_rng([seed, epoch])
    if method == "balanced":
        quota = len(classes) // len(members)
        members = [np.resize(rng.permutation(m), min(quota, MAX_REPEATS * len(m))) for m in members]
    elif method == "downsample":
        once = np.random.default_rng(seed)
        quota = min(map(len, members))
        members = [once.permutation(m)[:quota] for m in members]
    return rng.permutation(np.concatenate(members))


def resampling_table(lengths: ArrayLike, method: str) -> pd.DataFrame:
    """Count training proteins per length class, before resampling and in one epoch after it."""
    classes = length_class(lengths)
    drawn = classes[draw_epoch(lengths, method, seed=0, epoch=0)]  # the counts do not depend on the seed
    rows = [(name, (classes == name).sum(), (drawn == name).sum()) for name in LENGTH_CLASSES]
    return pd.DataFrame(rows, columns=["length_class", "before", "after"])
