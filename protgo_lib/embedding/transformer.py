"""ESM's forward pass, rebuilt for inference from the weights of a fair-esm model."""

from collections.abc import Callable
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from protgo_lib.embedding.windows import WINDOW

# ESM rescales embeddings by the share of tokens that were not masked in training, also at inference.
TOKEN_DROPOUT_SCALE = 1 - 0.15 * 0.8
Observer = Callable[[int, Tensor, Tensor], None]  # sees each layer's number, queries and keys


class Layer(nn.Module):
    def __init__(self, source: Any) -> None:
        super().__init__()
        attention = source.self_attn
        self.heads = attention.num_heads
        self.attention_norm, self.output = source.self_attn_layer_norm, attention.out_proj
        self.feed_forward = nn.Sequential(source.final_layer_norm, source.fc1, nn.GELU(), source.fc2)
        self.value = attention.v_proj
        # Rotary positions turn channel c of a head together with channel c + half. Stored side by side,
        # the two are one complex number and the turn is one multiplication; dot products do not change.
        width = attention.embed_dim
        order = torch.arange(2 * width).view(2 * self.heads, 2, -1).transpose(1, 2).flatten()
        self.query_key_weight = nn.Buffer(
            torch.cat([attention.q_proj.weight, attention.k_proj.weight])[order]
        )
        self.query_key_bias = nn.Buffer(torch.cat([attention.q_proj.bias, attention.k_proj.bias])[order])

    def queries_and_keys(self, normed: Tensor, turns: Tensor | None) -> tuple[Tensor, ...]:
        both = F.linear(normed, self.query_key_weight, self.query_key_bias)
        if turns is not None:
            pairs = torch.view_as_complex(both.float().unflatten(-1, (-1, 2)))
            both = torch.view_as_real(pairs.mul_(turns)).flatten(-2).to(both.dtype)
        return both.unflatten(-1, (2, self.heads, -1)).permute(2, 0, 3, 1, 4).unbind()

    def forward(self, x: Tensor, turns: Tensor | None, mask: Tensor | None) -> tuple[Tensor, Tensor, Tensor]:
        normed = self.attention_norm(x)
        query, key = self.queries_and_keys(normed, turns)
        value = self.value(normed).unflatten(-1, (self.heads, -1)).transpose(1, 2)
        attended = F.scaled_dot_product_attention(query, key, value, mask)
        x = self.output(attended.transpose(1, 2).flatten(2)).add_(x)
        return self.feed_forward(x).add_(x), query, key


class Transformer(nn.Module):
    """ESM-2 or ESM-1b with fused attention. It takes over the source's modules, which it may convert."""

    def __init__(self, source: Any, device: torch.device, dtype: torch.dtype) -> None:
        super().__init__()
        self.padding = source.padding_idx
        token_dropout = (
            source.token_dropout if hasattr(source, "token_dropout") else source.args.token_dropout
        )
        self.tokens = nn.Buffer(source.embed_tokens.weight * (TOKEN_DROPOUT_SCALE if token_dropout else 1))
        self.positions = getattr(source, "embed_positions", None)  # ESM-1b learns them, ESM-2 rotates
        self.first_norm = getattr(source, "emb_layer_norm_before", None) or nn.Identity()
        self.layers = nn.ModuleList(map(Layer, source.layers))
        self.last_norm = source.emb_layer_norm_after
        self.turns = None
        if self.positions is None:
            attention = source.layers[0].self_attn
            angles = torch.outer(torch.arange(WINDOW + 2.0), attention.rot_emb.inv_freq)
            self.turns = (
                torch.polar(torch.ones_like(angles), angles).repeat(1, 2 * attention.num_heads).to(device)
            )
        self.to(device, dtype)

    def forward(self, tokens: Tensor, observe: Observer | None = None) -> Tensor:
        """Map padded tokens (batch, length) to the last layer's states (batch, length, width)."""
        x = F.embedding(tokens, self.tokens)
        x = self.first_norm(x if self.positions is None else x + self.positions(tokens))
        turns = None if self.turns is None else self.turns[: tokens.shape[1]]
        mask = (tokens != self.padding)[:, None, None, :] if len(tokens) > 1 else None
        for number, layer in enumerate(self.layers):
            x, query, key = layer(x, turns, mask)
            if observe:
                observe(number, query, key)
        return self.last_norm(x)
