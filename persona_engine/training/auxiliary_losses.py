"""Training aids that help a small encoder to match rewordings. None of them remains in the trained network."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import override

import numpy as np
import torch
from torch import nn
from torch.nn.utils import parametrize

from persona_engine.ipip50 import IPIP50
from persona_engine.model.network import Heads, Network
from persona_engine.model.outputs import WORDINGS

_TIED_WEIGHT_FACTOR = 2  # the learning rate of the tied weights, relative to the rest of the heads


class DistillationLoss(nn.Module):
    """Regresses the features on a teacher's sentence embeddings. The encoder was not pretrained to embed sentences."""

    def __init__(self, width: int, teacher_embeddings: np.ndarray, device: str) -> None:
        super().__init__()
        self._targets = torch.tensor(teacher_embeddings, dtype=torch.float32, device=device)
        self._projection = nn.Linear(width, teacher_embeddings.shape[1], device=device)

    @override
    def forward(self, features: torch.Tensor, rows: torch.Tensor) -> torch.Tensor:
        return 1 - torch.cosine_similarity(self._projection(features), self._targets[rows]).mean()


def center_features(network: Network, samples: Sequence[str]) -> None:
    """Initialize the heads' layer norm to remove the component that all pretrained embeddings share."""
    features = nn.functional.layer_norm(torch.tensor(network.encoder.embed_texts(samples)), [network.encoder.width])
    deviations = features.std(dim=0).clamp(min=0.1)
    network.heads.norm.load_state_dict({"weight": 1 / deviations, "bias": -features.mean(dim=0) / deviations})


@contextmanager
def tie_opposite_wordings(heads: Heads) -> Iterator[None]:
    """Within this context, an IPIP-50 item and its opposite share part of their output weights."""
    parametrize.register_parametrization(heads.output, "weight", _TiedWordings(heads))
    yield
    parametrize.remove_parametrizations(heads.output, "weight")


class _TiedWordings(nn.Module):
    def __init__(self, heads: Heads) -> None:
        super().__init__()
        weight = heads.output.weight
        # The wordings are the first rows of the output layer.
        self._item_of_row = torch.tensor([IPIP50.index(item) for item, _ in WORDINGS], device=weight.device)
        self._tied_weights = nn.Parameter(weight.new_zeros(len(IPIP50), heads.output.in_features))

    @override
    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        tied = _TIED_WEIGHT_FACTOR * nn.functional.embedding(self._item_of_row, self._tied_weights)
        return weight + nn.functional.pad(tied, (0, 0, 0, len(weight) - len(tied)))
