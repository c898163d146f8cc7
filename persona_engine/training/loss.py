"""The supervised losses of all heads."""

from collections.abc import Sequence
from typing import Any, override

import numpy as np
import torch
from torch import nn
from torch.nn import functional

from persona_engine.model.outputs import MESSAGE_LABELS, POLES, TOPICS, WORDINGS, Outputs, compute_pair_logits
from persona_engine.persona import FACETS, TRAITS
from persona_engine.training.example import Example

_UNKNOWN = -100  # cross_entropy ignores this class index
_LABEL_WEIGHT = 1.5
_MEAN_WEIGHT = 4
_SLOPE_WEIGHT = 8


class SupervisedLoss(nn.Module):
    """Holds the labels of all examples as tensors, so that a step only indexes them."""

    def __init__(self, examples: Sequence[Example], device: str) -> None:
        super().__init__()

        def encode_classes(field: str, classes: Sequence[Any]) -> list[int]:
            indices = {None: _UNKNOWN} | {value: index for index, value in enumerate(classes)}
            return [indices[getattr(example, field)] for example in examples]

        no_regression = np.full(1 + len(TRAITS), np.nan)
        columns = {
            "label": [[not each.labels or label in each.labels for label in MESSAGE_LABELS] for each in examples],
            "topic": encode_classes("topic", TOPICS),
            "facet": encode_classes("facet", FACETS),
            "wording": encode_classes("wording", WORDINGS),
            "is_rewording": [{None: np.nan, True: 0.98, False: 0.02}[each.is_rewording] for each in examples],
            "pole": [
                [0 if each.keys is None else max(each.keys[index] * direction, 0.002) for index, direction in POLES]
                for each in examples
            ],
            "regression": [no_regression if each.regression is None else each.regression for each in examples],
        }
        tensors = {name: torch.as_tensor(np.array(column), device=device) for name, column in columns.items()}
        self._targets = {name: each.float() if each.is_floating_point() else each for name, each in tensors.items()}

    @override
    def forward(self, outputs: Outputs[torch.Tensor], rows: torch.Tensor, forms: torch.Tensor) -> torch.Tensor:
        """`rows` are the indices of the examples behind `outputs`, and `forms` their sentence forms."""
        targets = {name: column[rows] for name, column in self._targets.items()}
        # The negative log-likelihood of the set of acceptable labels.
        log_probabilities = outputs.label[torch.arange(len(rows), device=rows.device), forms].log_softmax(dim=1)
        total = -_LABEL_WEIGHT * log_probabilities.masked_fill(~targets["label"], -torch.inf).logsumexp(dim=1).sum()
        for name in ("topic", "facet", "wording"):
            total += functional.cross_entropy(
                getattr(outputs, name), targets[name], reduction="sum", label_smoothing=0.05
            )
        flags = targets["is_rewording"]
        total += functional.binary_cross_entropy_with_logits(
            outputs.is_rewording, flags.nan_to_num(), weight=(~flags.isnan()).float(), reduction="sum"
        )
        total -= (targets["pole"] * outputs.pole.log_softmax(dim=1)).sum()
        errors = (outputs.regression - targets["regression"].nan_to_num()) * ~targets["regression"].isnan()
        total += _MEAN_WEIGHT * functional.smooth_l1_loss(
            errors[:, 0], torch.zeros_like(flags), reduction="sum", beta=0.5
        )
        total += _SLOPE_WEIGHT * errors[:, 1:].square().sum()
        return total / len(rows)


def compute_pair_loss(propositions: torch.Tensor, relations: torch.Tensor) -> torch.Tensor:
    """`propositions` has two consecutive rows for each of `relations`, which are 1, -1 or 0."""
    is_related, is_same = compute_pair_logits(propositions[0::2], propositions[1::2])
    related = relations.abs().float()
    return functional.binary_cross_entropy_with_logits(
        is_related, related
    ) + functional.binary_cross_entropy_with_logits(is_same, (relations > 0).float(), weight=related)
