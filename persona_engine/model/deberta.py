"""DeBERTa's disentangled attention, specialized for short sentences.

The stock module projects 512 relative positions in every layer at every call, forty times the work of a typical
question. This one stores the pretrained projections of the nearest positions as constants.
"""

from typing import Any, override

import torch
from torch import nn

MAX_DISTANCE = 32  # larger distances between tokens are clamped to this


@torch.no_grad()
def replace_attention(transformer: Any) -> None:
    encoder = transformer.encoder
    middle = encoder.position_buckets
    position_embeddings = encoder.get_rel_embedding()[middle - MAX_DISTANCE : middle + MAX_DISTANCE]
    encoder.position_buckets = -1  # buckets only group distances beyond MAX_DISTANCE
    for layer in encoder.layer:
        layer.attention.self = _Attention(layer.attention.self, position_embeddings)


def list_checkpoint_names(parameter_name: str) -> list[str]:
    """Return the stock parameters whose concatenation is `parameter_name`."""
    before, fused, after = parameter_name.partition("self.projection")
    return [f"{before}self.{part}_proj{after}" for part in ("query", "key", "value")] if fused else [parameter_name]


class _Attention(nn.Module):
    positions: torch.Tensor  # each head's position keys, then each head's position queries

    def __init__(self, stock: Any, position_embeddings: torch.Tensor) -> None:
        super().__init__()
        self._shape = (stock.num_attention_heads, stock.attention_head_size)
        self._scale = (3 * stock.attention_head_size) ** -0.5
        parts = (stock.query_proj, stock.key_proj, stock.value_proj)
        self.projection = nn.Linear(stock.all_head_size, 3 * stock.all_head_size)
        self.projection.weight.copy_(torch.cat([part.weight for part in parts]))
        self.projection.bias.copy_(torch.cat([part.bias for part in parts]))
        projected = [part(position_embeddings).unflatten(1, self._shape) for part in (stock.key_proj, stock.query_proj)]
        self.register_buffer("positions", torch.cat(projected, dim=1).transpose(0, 1).contiguous())

    @override
    def forward(
        self, tokens: torch.Tensor, mask: torch.Tensor, *_: Any, relative_pos: torch.Tensor, **__: Any
    ) -> tuple[torch.Tensor, None]:
        heads, size = self._shape
        count, length = mask.shape[0], mask.shape[-1]  # from the mask, so that the exported graph computes them once
        projected = self.projection(tokens).reshape(count, length, 3 * heads, size).transpose(1, 2)
        queries, keys, values = projected.split(heads, dim=1)
        span = 2 * length - 1  # the number of distinct distances in the sequence
        distances = (torch.arange(span, device=mask.device) - (length - 1)).clamp(-MAX_DISTANCE, MAX_DISTANCE - 1)
        by_distance = projected[:, : 2 * heads] @ self.positions[:, distances + MAX_DISTANCE].transpose(1, 2)
        of_queries, of_keys = by_distance.reshape(count, 2 * heads, length * span).split(heads, dim=1)
        row, column = torch.arange(length, device=mask.device) * span, relative_pos[0] + (length - 1)
        scores = queries @ keys.transpose(2, 3) + of_queries[:, :, row[:, None] + column] + of_keys[:, :, row + column]
        weights = (scores * self._scale + (mask - 1).to(scores.dtype) * 1e4).softmax(dim=-1)
        return (weights @ values).transpose(1, 2).reshape(count, length, heads * size), None
