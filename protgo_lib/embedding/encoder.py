"""Per-residue ESM embeddings and predicted contacts for sequences of any length."""

from collections.abc import Iterator, Sequence
from typing import Any

import esm
import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from protgo_lib.embedding.identity import EsmIdentity
from protgo_lib.embedding.transformer import Transformer
from protgo_lib.embedding.weights import identify, load_esm
from protgo_lib.embedding.windows import Window, windows
from protgo_lib.errors import ProtgoError
from protgo_lib.hardware import Hardware, halving_on_overflow

# A CPU is fastest while a batch stays in its cache; a GPU needs far more to be busy.
BATCH_TOKENS = {"cpu": 1024, "cuda": 32_768}
# In real 10 Å graphs, nearly all residues up to three apart touch, and there are about 9 pairs a residue.
CHAIN_NEIGHBOURS = 3
PAIRS_PER_RESIDUE = 9


class Encoder:
    def __init__(self, model: Any, name: str, hardware: Hardware) -> None:
        """Wrap a fair-esm model, which is of no use afterwards."""
        self.identity = identify(model, name)
        self.hardware = hardware
        self._alphabet = esm.Alphabet.from_architecture("ESM-1b")
        self._token_of_byte = np.array([self._alphabet.get_idx(chr(byte)) for byte in range(128)])
        self._head_weights = model.contact_head.regression.weight.view(len(model.layers), -1).to(
            hardware.device
        )
        self._transformer = Transformer(model, hardware.device, hardware.dtype).eval()

    @classmethod
    def load(cls, name: str, hardware: Hardware) -> "Encoder":
        return cls(load_esm(name), name, hardware)

    @classmethod
    def restore(cls, identity: EsmIdentity, hardware: Hardware, location: str | None = None) -> "Encoder":
        """Load the very weights that were used before, from where they were or from a new location."""
        encoder = cls.load(location or identity.name, hardware)
        if encoder.identity.checksum != identity.checksum:
            raise ProtgoError(
                f"the ESM weights '{encoder.identity.name}' differ from those used before ({identity.name})"
            )
        return encoder

    @torch.inference_mode()
    def embed(self, sequences: Sequence[str]) -> list[NDArray[np.float16]]:
        """Return one (residues, width) array per sequence."""
        embeddings = [np.empty((len(sequence), self.identity.width), np.float16) for sequence in sequences]
        pieces = [(n, window) for n, sequence in enumerate(sequences) for window in windows(len(sequence))]

        def run(batch: list[tuple[int, Window]]) -> None:
            tokens = self._tokenize([sequences[n][window.start : window.stop] for n, window in batch])
            states = self._transformer(tokens)[:, 1:].half().cpu().numpy()
            for state, (n, (start, _, keep_start, keep_stop)) in zip(states, batch, strict=True):
                embeddings[n][keep_start:keep_stop] = state[keep_start - start : keep_stop - start]

        for batch in _batches(pieces, BATCH_TOKENS[self.hardware.device.type]):
            halving_on_overflow(run, batch)
        return embeddings

    @torch.inference_mode()
    def states_and_contact_logits(self, sequence: str) -> tuple[Tensor, Tensor]:
        """Embed one window, and apply ESM's contact regression (less its constant) layer by layer."""
        logits = torch.zeros(len(sequence), len(sequence), device=self.hardware.device)

        def add_layer(number: int, query: Tensor, key: Tensor) -> None:
            attention = (query[0] * query.shape[-1] ** -0.5 @ key[0].mT).softmax(-1, dtype=torch.float32)
            weights, inner = self._head_weights[number], slice(1, -1)
            mixed = torch.tensordot(weights, attention, 1)[inner, inner]
            # The average product correction of each symmetrised head has rank one.
            totals = attention[:, inner, inner].sum(1) + attention[:, inner, inner].sum(2)
            logits.add_(mixed).sub_((totals.T * (weights / totals.sum(1) / 2)) @ totals)

        states = self._transformer(self._tokenize([sequence]), add_layer)
        return states[0, 1:-1], logits + logits.T

    def embed_with_contacts(self, sequence: str) -> tuple[NDArray[np.float16], NDArray[np.int32]]:
        """Also return chain neighbours and ESM's likeliest contacts, as many as a real structure has."""
        kept, found = [], []
        for start, stop, keep_start, keep_stop in windows(len(sequence)):
            states, logits = self.states_and_contact_logits(sequence[start:stop])
            kept.append(states[keep_start - start : keep_stop - start].half().cpu().numpy())
            i, j = torch.triu_indices(len(logits), len(logits), offset=1)
            scores = logits.cpu()[i, j].masked_fill(j - i <= CHAIN_NEIGHBOURS, torch.inf)
            best = scores.topk(min(len(scores), PAIRS_PER_RESIDUE * len(logits))).indices
            pairs = torch.stack([i[best], j[best]]).numpy() + start
            middle = pairs.sum(axis=0) // 2
            found.append(pairs[:, (keep_start <= middle) & (middle < keep_stop)])
        return np.concatenate(kept), np.unique(np.concatenate(found, axis=1), axis=1).astype(np.int32)

    def _tokenize(self, sequences: Sequence[str]) -> Tensor:
        tokens = np.full((len(sequences), max(map(len, sequences)) + 2), self._alphabet.padding_idx)
        for row, sequence in zip(tokens, sequences, strict=True):
            row[0], row[len(sequence) + 1] = self._alphabet.cls_idx, self._alphabet.eos_idx
            row[1 : len(sequence) + 1] = self._token_of_byte[np.frombuffer(sequence.encode(), np.uint8)]
        return torch.from_numpy(tokens).to(self.hardware.device)


def _batches(pieces: list[tuple[int, Window]], tokens: int) -> Iterator[list[tuple[int, Window]]]:
    """Group windows of like length, longest first, within a budget of padded tokens."""
    pieces = sorted(pieces, key=lambda piece: piece[1].start - piece[1].stop)
    first = 0
    while first < len(pieces):
        longest = pieces[first][1]
        size = max(1, tokens // (longest.stop - longest.start + 2))
        yield pieces[first : first + size]
        first += size
