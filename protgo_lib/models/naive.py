"""CAFA's naive baseline: every protein gets each term's frequency in training."""

from torch import Tensor, nn

from protgo_lib.models.batch import Batch
from protgo_lib.models.network import Network, Task


class Naive(Network):
    reads_residues = False

    def __init__(self, task: Task) -> None:
        super().__init__()
        self.logits = nn.Buffer(task.prior_logits)

    def forward(self, batch: Batch) -> Tensor:
        return self.logits.expand(len(batch.lengths), -1)
