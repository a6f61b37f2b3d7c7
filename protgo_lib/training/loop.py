"""Fitting one network, with early stopping and checkpoints."""

import copy
import logging
import math
import pickle
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import torch
from tqdm import tqdm

from protgo_lib.errors import ProtgoError
from protgo_lib.files import atomic_path
from protgo_lib.hardware import Hardware
from protgo_lib.models.batch import Example
from protgo_lib.models.network import Network
from protgo_lib.splits.resampling import draw_epoch
from protgo_lib.training.examples import load_batches
from protgo_lib.training.inference import probabilities
from protgo_lib.training.targets import Targets

logger = logging.getLogger(__name__)
WARMUP_SHARE = 0.05
MAX_GRADIENT_NORM = 1.0
MIN_BATCH = 2  # batch norm needs as many


@dataclass(frozen=True)
class Settings:
    epochs: int
    patience: int
    batch_size: int
    learning_rate: float
    betas: Sequence[float]
    weight_decay: float
    schedule: str
    shared_trunk: bool
    resampling: str
    seed: int

    def rate_at(self, progress: float) -> float:
        if self.schedule == "constant":
            return self.learning_rate
        return self.learning_rate * min(1, progress / WARMUP_SHARE) * (1 + math.cos(math.pi * progress)) / 2


class Trainer:
    def __init__(
        self,
        network: Network,
        examples: Mapping[str, Example],
        lengths: Sequence[int],
        train: Targets,
        settings: Settings,
        hardware: Hardware,
    ) -> None:
        """`lengths` are those of the training proteins, in their order."""
        self.network, self.examples, self.lengths, self.train = network, examples, lengths, train
        self.settings, self.hardware = settings, hardware
        self.batch_size = settings.batch_size
        self.optimiser = torch.optim.AdamW(
            network.to(hardware.device).parameters(),
            betas=(settings.betas[0], settings.betas[1]),
            weight_decay=settings.weight_decay,
            fused=True,
        )
        self.curves: list[dict[str, Any]] = []
        self.best_weights: dict[str, torch.Tensor] = {}

    def fit(self, valid: Targets, checkpoint: Path) -> list[dict[str, Any]]:
        """Train, from the checkpoint if there is one, and leave the network at its best epoch."""
        self._resume(checkpoint)
        while len(self.curves) < self.settings.epochs and self._epochs_since_best() < self.settings.patience:
            loss = self.run_epoch(len(self.curves))
            self.curves.append({"epoch": len(self.curves) + 1, "loss": loss, **self._validate(valid)})
            logger.info(" ".join(f"{name}={value:.4g}" for name, value in self.curves[-1].items()))
            if self._epochs_since_best() == 0:
                self.best_weights = copy.deepcopy(self.network.state_dict())
            self._save(checkpoint)
        self.network.load_state_dict(self.best_weights)
        return self.curves

    def run_epoch(self, epoch: int) -> float:
        """Return the mean loss. If the GPU's memory overflows, go on in smaller batches."""
        settings = self.settings
        # Seeded afresh, so that a resumed run draws what an unbroken one would.
        torch.manual_seed(int(np.random.SeedSequence([settings.seed, epoch]).generate_state(1)[0]))
        drawn = self.train.proteins[
            draw_epoch(self.lengths, settings.resampling, seed=settings.seed, epoch=epoch)
        ]
        self.network.train()
        losses = []
        done = 0
        with tqdm(
            total=len(drawn), desc=f"Epoch {epoch + 1}", unit="protein", leave=False, disable=None
        ) as bar:
            while done < len(drawn):
                groups = _even_groups(drawn[done:].tolist(), self.batch_size)
                try:
                    for group, batch in zip(
                        groups, load_batches(self.examples, groups, self.hardware), strict=True
                    ):
                        progress = (epoch + (done + len(group) / 2) / len(drawn)) / settings.epochs
                        losses.append(self.step(batch, group, settings.rate_at(progress)))
                        done += len(group)
                        bar.update(len(group))
                except torch.OutOfMemoryError as error:
                    if self.batch_size == MIN_BATCH:
                        raise ProtgoError("the GPU has too little memory to train on two proteins") from error
                    self.batch_size = max(MIN_BATCH, self.batch_size // 2)
                    logger.warning("Out of GPU memory; going on in batches of %d", self.batch_size)
        loss = torch.stack(losses).mean().item()  # read once an epoch, since reading stalls a GPU
        if not math.isfinite(loss):
            raise ProtgoError(
                f"the loss became {loss} in epoch {epoch + 1}; lower training.learning_rate "
                f"(now {settings.learning_rate:g}) or set compute.precision to fp32"
            )
        return loss

    def step(self, batch: Any, proteins: list[str], learning_rate: float) -> torch.Tensor:
        self.optimiser.zero_grad()
        device = self.hardware.device
        with self.hardware.autocast():
            loss = self.network.loss(
                batch.to(device, self.hardware.dtype), self.train.objective(proteins, device)
            )
        loss.backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), MAX_GRADIENT_NORM, foreach=True)
        self.optimiser.param_groups[0]["lr"] = learning_rate
        self.optimiser.step()
        return loss.detach()

    def _validate(self, valid: Targets) -> dict[str, float]:
        examples = map(self.examples.__getitem__, valid.proteins)
        judged = valid.judge(probabilities(self.network, examples, self.hardware))[["fmax", "aupr_macro"]]
        values = {f"valid_{metric}_{ontology}": value for (ontology, metric), value in judged.stack().items()}
        return {"valid_mean": float(judged.mean(axis=None)), **{name: float(v) for name, v in values.items()}}

    def _epochs_since_best(self) -> int:
        means = [row["valid_mean"] for row in self.curves]
        return len(means) - 1 - int(np.argmax(means)) if means else 0

    def _save(self, checkpoint: Path) -> None:
        state = [
            self.network.state_dict(),
            self.optimiser.state_dict(),
            self.best_weights,
            self.curves,
            self.batch_size,
        ]
        with atomic_path(checkpoint) as temporary, temporary.open("wb") as stream:
            torch.save(state, stream)

    def _resume(self, checkpoint: Path) -> None:
        if not checkpoint.exists():
            return
        try:
            state = torch.load(checkpoint, self.hardware.device, weights_only=True)
        except (RuntimeError, OSError, EOFError, pickle.UnpicklingError):
            logger.warning("%s is damaged; training starts over", checkpoint)
            return
        weights, optimiser, self.best_weights, self.curves, self.batch_size = state
        self.network.load_state_dict(weights)
        self.optimiser.load_state_dict(optimiser)
        logger.info("Resuming after epoch %d", len(self.curves))


def _even_groups(proteins: list[str], size: int) -> list[list[str]]:
    """Cut into batches that differ by one protein at most: a small last one would upset batch norm."""
    count = max(1, min(math.ceil(len(proteins) / size), len(proteins) // MIN_BATCH))
    return [proteins[len(proteins) * n // count : len(proteins) * (n + 1) // count] for n in range(count)]
