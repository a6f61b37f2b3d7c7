"""The training proteins that a model remembers, to tell users how close their protein comes to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray


@dataclass(frozen=True)
class Reference:
    proteins: Sequence[str]
    sequences: Sequence[str]
    means: NDArray[np.float16]  # (proteins, width), of each one's embeddings


def mean_embeddings(embeddings: Iterable[NDArray[np.floating]]) -> NDArray[np.float16]:
    return np.stack([torch.tensor(embedding).float().mean(0).half().numpy() for embedding in embeddings])
