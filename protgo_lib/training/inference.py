"""Running a network on proteins."""

from collections.abc import Iterable

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from protgo_lib.grouping import groups_of_size
from protgo_lib.hardware import Hardware, halving_on_overflow
from protgo_lib.models.batch import Batch, Example

BATCH_RESIDUES = {"cpu": 4096, "cuda": 65_536}


@torch.inference_mode()
def probabilities(network: nn.Module, examples: Iterable[Example], hardware: Hardware) -> NDArray[np.float32]:
    """Return (proteins, terms) scores, before they are made consistent with the ontology."""

    def run(group: list[Example]) -> NDArray[np.float32]:
        with hardware.autocast():
            logits = network(Batch.of(group).to(hardware.device, hardware.dtype))
        return logits.float().sigmoid().cpu().numpy()

    network.eval()
    groups = groups_of_size(
        examples, lambda example: len(example.sequence), BATCH_RESIDUES[hardware.device.type]
    )
    return np.concatenate([part for group in groups for part in halving_on_overflow(run, group)])
