"""Layers that several models use."""

import math

import torch
import torch.nn.functional as F
from torch import Tensor, nn
from torch_geometric.nn import global_max_pool

from protgo_lib.models.batch import Batch
from protgo_lib.models.network import Task
from protgo_lib.models.sparse import aggregate


def random_bytes(like: Tensor) -> Tensor:
    """Return uniform bytes in a tensor's shape. A CPU draws one number at a time, so cut each into eight."""
    words = torch.empty(math.ceil(like.numel() / 8), dtype=torch.int64, device=like.device)
    return words.random_(-(2**63), None).view(torch.uint8)[: like.numel()].view(like.shape)


class Dropout(nn.Module):
    """Dropout whose rate is rounded to a multiple of 1/256."""

    def __init__(self, rate: float) -> None:
        super().__init__()
        self.dropped = min(255, round(256 * rate))

    def forward(self, x: Tensor) -> Tensor:
        if not self.training or not self.dropped:
            return x
        kept = random_bytes(x).ge_(self.dropped).to(x.dtype)
        return x * kept.mul_(256 / (256 - self.dropped))


class SageLayer(nn.Module):
    """GraphSAGE with mean aggregation over all neighbours. It aggregates on the narrower side."""

    def __init__(self, inputs: int, outputs: int) -> None:
        super().__init__()
        self.own = nn.Linear(inputs, outputs)
        self.neighbours = nn.Linear(inputs, outputs, bias=False)

    def forward(self, x: Tensor, batch: Batch) -> Tensor:
        if self.own.out_features < self.own.in_features:
            return self.own(x).add_(aggregate(batch.graph, batch.mean_weights, self.neighbours(x)))
        return torch.addmm(
            self.own(x), aggregate(batch.graph, batch.mean_weights, x), self.neighbours.weight.T
        )


def max_pool(x: Tensor, batch: Batch) -> Tensor:
    return global_max_pool(x, batch.protein, len(batch.lengths))


def mean_pool(x: Tensor, batch: Batch) -> Tensor:
    residues = torch.arange(len(x), device=x.device)
    return F.embedding_bag(residues, x, batch.starts, mode="mean", include_last_offset=True)


def classifier(
    inputs: int, hidden: int, task: Task, *, dropout: float, batch_norm: bool = False
) -> nn.Sequential:
    """One hidden layer. It starts out predicting each term's frequency, so no epoch is spent on that."""
    output = nn.Linear(hidden, len(task.frequencies))
    output.bias.data.copy_(task.prior_logits)
    norm = nn.BatchNorm1d(hidden) if batch_norm else nn.Identity()
    return nn.Sequential(nn.Linear(inputs, hidden), norm, nn.ReLU(), Dropout(dropout), output)
