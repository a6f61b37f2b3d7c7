"""Pooling by a graph multiset transformer, with MEGA-GO's threshold on its scores."""

from collections.abc import Iterator, Sequence

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from protgo_lib.errors import ProtgoError
from protgo_lib.models.batch import Batch
from protgo_lib.models.sparse import aggregate

# Proteins are padded in groups, within which none is shorter than this share of the longest.
GROUP_LENGTH_RATIO = 0.7
GROUP_SCORES = 2**24  # and few enough for their attention scores to stay small


def threshold_mask(query: Tensor, key: Tensor, real: Tensor, side: int, zeta: float) -> Tensor:
    """Keep the residues whose standardised score is at least (side 1) or at most (side -1) zeta.

    `real` is False for padding. A query that would lose every residue keeps them all.
    """
    with torch.no_grad():
        count = real.sum(-1, keepdim=True)
        # Centring the keys centres the scores, and does so before any rounding to bf16.
        key = key.float() * real.mT
        scores = query @ key.sub_(key.sum(-2, keepdim=True) / count).mul_(real.mT).mT
        if zeta:
            scores = scores - zeta * scores.float().norm(dim=-1, keepdim=True) * count.rsqrt()
        kept = (scores >= 0 if side > 0 else scores <= 0).logical_and_(real)
        return kept.logical_or_(real & ~kept.any(-1, keepdim=True))


class AttentionBlock(nn.Module):
    """Multi-head attention and one dense layer, each with a residual connection and layer norm."""

    def __init__(self, width: int, heads: int) -> None:
        super().__init__()
        self.heads = heads
        self.query, self.key_value = nn.Linear(width, width), nn.Linear(width, 2 * width)
        self.dense = nn.Linear(width, width)
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)

    def split_heads(self, x: Tensor) -> Tensor:
        return x.unflatten(-1, (self.heads, -1)).transpose(-2, -3)

    def finish(self, query: Tensor, attended: Tensor) -> Tensor:
        x = self.first_norm(query + attended.transpose(-2, -3).flatten(-2))
        return self.second_norm(x + self.dense(x).relu_())

    def forward(self, queries: Tensor, x: Tensor) -> Tensor:
        query = self.query(queries).expand(len(x), -1, -1)
        key, value = map(self.split_heads, self.key_value(x).chunk(2, -1))
        return self.finish(query, F.scaled_dot_product_attention(self.split_heads(query), key, value))


class MultisetPooling(nn.Module):
    """Seeds attend to graph-convolved residues, then to each other, and one last query to the seeds."""

    def __init__(self, width: int, inner: int, *, seeds: int, heads: int) -> None:
        super().__init__()
        if inner % heads:
            raise ProtgoError(f"the pooling width, {inner}, must be a multiple of the {heads} heads")
        self.narrow, self.widen = nn.Linear(width, inner), nn.Linear(inner, width)
        # Small, because a query is added to what it gathers and would hide it.
        self.seeds, self.last_query = (nn.Parameter(0.05 * torch.randn(count, inner)) for count in (seeds, 1))
        self.gather, self.mix, self.summarise = (AttentionBlock(inner, heads) for _ in range(3))

    def forward(self, branches: Sequence[Tensor], sides: Sequence[int], zeta: float, batch: Batch) -> Tensor:
        """Pool each (residues, width) branch into (branches, proteins, width). Side 0 masks no residue."""
        groups = list(_groups(batch.lengths, GROUP_SCORES // (len(self.seeds) * self.gather.heads)))
        device = batch.starts.device
        places, masks = zip(*(_padded_places(batch, group) for group in groups), strict=True)
        padded = torch.cat([place.flatten() for place in places])
        query = self.gather.query(self.seeds)
        attended = []
        for x, side in zip(branches, sides, strict=True):
            convolved = aggregate(batch.graph, batch.gcn_weights, self.narrow(x)).index_select(0, padded)
            for place, real, states in zip(
                places, masks, convolved.split([p.numel() for p in places]), strict=True
            ):
                key, value = map(
                    self.gather.split_heads, self.gather.key_value(states).view(*place.shape, -1).chunk(2, -1)
                )
                heads = self.gather.split_heads(query).expand(len(key), -1, -1, -1)
                mask = threshold_mask(heads, key, real, side, zeta) if side else real
                attended.append(F.scaled_dot_product_attention(heads, key, value, mask))
        seeds = self.gather.finish(query, torch.cat(attended))
        pooled = self.widen(self.summarise(self.last_query, self.mix(seeds, seeds)))
        order = torch.tensor([protein for group in groups for protein in group], device=device)
        return pooled.view(len(branches), len(order), -1).index_select(1, order.argsort())


def _groups(lengths: Sequence[int], max_residues: int) -> Iterator[list[int]]:
    group: list[int] = []
    for protein in sorted(range(len(lengths)), key=lambda protein: -lengths[protein]):
        longest = lengths[group[0]] if group else 0
        if lengths[protein] < GROUP_LENGTH_RATIO * longest or (len(group) + 1) * longest > max_residues:
            yield group
            group = []
        group.append(protein)
    yield group


def _padded_places(batch: Batch, group: list[int]) -> tuple[Tensor, Tensor]:
    """Return the residue in each place of a (proteins, longest) block, and which places are not padding."""
    starts, stops = batch.starts[:-1][group, None], batch.starts[1:][group, None]
    places = starts + torch.arange(batch.lengths[group[0]], device=starts.device)
    return places.minimum(stops - 1), (places < stops)[:, None, None, :]
