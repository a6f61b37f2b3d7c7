"""A baseline that ignores structure: one hidden layer on mean- and max-pooled ESM embeddings."""

import torch
from torch import Tensor, nn

from protgo_lib.models.batch import Batch
from protgo_lib.models.layers import classifier, max_pool, mean_pool
from protgo_lib.models.network import Network, Task


class Mlp(Network):
    reads_residues = False

    def __init__(self, task: Task, *, hidden: int, dropout: float) -> None:
        super().__init__()
        self.standardise = nn.BatchNorm1d(2 * task.esm_width, affine=False)
        self.head = classifier(2 * task.esm_width, hidden, task, dropout=dropout)

    def forward(self, batch: Batch) -> Tensor:
        embeddings = batch.embeddings.float()
        return self.head(
            self.standardise(torch.cat([mean_pool(embeddings, batch), max_pool(embeddings, batch)], 1))
        )
