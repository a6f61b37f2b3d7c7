"""Contact graphs from C-alpha coordinates."""

import numpy as np
from numpy.typing import NDArray
from scipy.spatial import KDTree


def contact_pairs(
    coordinates: NDArray[np.floating], *, cutoff: float, frame_share: float
) -> NDArray[np.int32]:
    """Return the residue pairs closer than `cutoff` in at least `frame_share` of the frames that hold both.

    `coordinates` is (frames, residues, 3), with NaN where a frame lacks a residue. The result is (2, pairs),
    with i < j, sorted by (i, j).
    """
    length = coordinates.shape[1]
    present = np.isfinite(coordinates).all(axis=2)
    keys = []
    for frame, held in zip(coordinates, present, strict=True):
        residues = np.flatnonzero(held)
        points = frame[residues].astype(np.float64)
        pairs = KDTree(points).query_pairs(cutoff, output_type="ndarray")
        offsets = points[pairs[:, 0]] - points[pairs[:, 1]]
        close = residues[pairs[np.einsum("ij,ij->i", offsets, offsets) < cutoff**2]]  # the tree includes ties
        keys.append(close[:, 0] * length + close[:, 1])
    distinct, counts = np.unique(np.concatenate(keys), return_counts=True)
    first, second = np.divmod(distinct, length)
    frame_bits = np.packbits(present.T, axis=1)
    shared_frames = np.bitwise_count(frame_bits[first] & frame_bits[second]).sum(axis=1)
    return np.stack([first, second])[:, counts / shared_frames >= frame_share].astype(np.int32, order="C")
