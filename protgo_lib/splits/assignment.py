"""Dealing whole clusters out to the parts of a split."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold

from protgo_lib.errors import ProtgoError
from protgo_lib.files import digest

# A cluster that would be more than this share of a held-out part would decide its scores alone.
GIANT_SHARE = 0.25


def hold_out(clusters: pd.Series, shares: Mapping[str, float], seed: int) -> pd.Series:
    """Fill each held-out part with random clusters up to its share of proteins. The rest is `train`."""
    room = {part: max(1, round(share * len(clusters))) for part, share in shares.items()}
    largest = max(1, GIANT_SHARE * min(room.values()))
    sizes = clusters.value_counts().to_dict()
    part_of = {}
    # Ordering by hash, unlike shuffling, keeps most clusters where they were when proteins are added.
    for cluster in sorted(sizes, key=lambda name: digest([seed, name])):
        part = next((part for part in room if sizes[cluster] <= min(room[part], largest)), "train")
        part_of[cluster] = part
        if part != "train":
            room[part] -= sizes[cluster]
    return clusters.map(part_of)


def fold_members(clusters: pd.Series, folds: int, fold: int, seed: int) -> pd.Index:
    """Return the proteins of one fold (counted from 1). Giant clusters are in no fold: they always train."""
    sizes = clusters.map(clusters.value_counts())
    small = clusters[sizes <= max(1, GIANT_SHARE * len(clusters) / folds)]
    if small.nunique() < folds:
        raise ProtgoError(f"{small.nunique()} groups of relatives are too few for {folds} folds")
    splitter = GroupKFold(folds, shuffle=True, random_state=seed)
    _, members = list(splitter.split(np.zeros(len(small)), groups=small.to_numpy()))[fold - 1]
    return small.index[members]
