"""The paper's Figure 2: one tiny network for each question, from five scores to an answer."""

from dataclasses import dataclass
from itertools import product
from typing import override

import numpy as np
import torch
from rich.progress import Progress
from torch import nn

from persona_engine.answer import LABELS
from persona_engine.ipip50 import IPIP50
from persona_engine.persona import MAX_SCORE, TRAITS
from persona_engine.training.baselines.reference_answers import Steps, compute_ipip50_answers
from persona_engine.training.evaluation.metrics import draw_random_scores

# The class of each answer from 1 to 5. The paper does not say where neutral goes in the binary one; here it is a no.
SCALES = {"binary": (0, 0, 0, 1, 1), "ternary": (0, 0, 1, 2, 2), "quinary": (0, 1, 2, 3, 4)}
NODES = (1, 2, 3, 4)

_TRAINING_PERSONAS = 4096
_BATCH_SIZE = 128
_LEARNING_RATE = 0.05


@dataclass(frozen=True)
class Outcome:
    """The results of the 50 networks of one scale and size, in the questionnaire's order."""

    scale: str
    nodes: int
    epochs: list[int | None]  # to 100% validation accuracy, or None if it was not reached
    accuracy: list[float]  # on the validation personas, at each network's best epoch

    @property
    def converged_epochs(self) -> list[int]:
        return [epochs for epochs in self.epochs if epochs is not None]


class _BatchedNetworks(nn.Module):
    """Independent networks in one tensor. The smaller ones have their unused nodes and classes masked."""

    def __init__(self, nodes: torch.Tensor, classes: torch.Tensor, generator: torch.Generator) -> None:
        super().__init__()

        def create_weights(outputs: int, inputs: int) -> nn.Parameter:
            return nn.Parameter(torch.randn(len(nodes), outputs, inputs, generator=generator) / inputs**0.5)

        self.hidden, self.output = create_weights(max(NODES), len(TRAITS)), create_weights(len(LABELS), max(NODES))
        self.hidden_bias = nn.Parameter(torch.zeros(len(nodes), max(NODES), 1))
        self.output_bias = nn.Parameter(torch.zeros(len(nodes), len(LABELS), 1))
        self._has_node = torch.arange(max(NODES)) < nodes[:, None, None]
        self._lacks_class = torch.arange(len(LABELS))[:, None] >= classes[:, None, None]

    @override
    def forward(self, networks: torch.Tensor, scores: torch.Tensor) -> torch.Tensor:
        """Logits: the chosen networks x classes x personas."""
        hidden = self.hidden[networks] @ (2 * scores.T / MAX_SCORE - 1) + self.hidden_bias[networks]
        bias = self.output_bias.masked_fill(self._lacks_class, -torch.inf)[networks]
        return torch.baddbmm(bias, (self.output * self._has_node)[networks], hidden.tanh())


def train_minimal(steps: Steps, *, epochs: int, seed: int, progress: Progress) -> list[Outcome]:
    """Each network stops when it answers every validation persona right, or after `epochs`."""
    designs = list(product(SCALES, NODES))
    generator = torch.Generator().manual_seed(seed)
    batched_networks = _BatchedNetworks(
        torch.tensor([nodes for _, nodes in designs for _ in IPIP50]),
        torch.tensor([max(SCALES[scale]) + 1 for scale, _ in designs for _ in IPIP50]),
        generator,
    )

    def get_classes(scores: torch.Tensor) -> torch.Tensor:
        answers = compute_ipip50_answers(steps, scores.numpy()).T
        return torch.from_numpy(np.concatenate([np.array(SCALES[scale])[answers - 1] for scale, _ in designs])).long()

    training = torch.randint(MAX_SCORE + 1, (_TRAINING_PERSONAS, len(TRAITS)), generator=generator)
    validation = torch.from_numpy(draw_random_scores())
    targets, validation_targets = get_classes(training), get_classes(validation)

    # Adam scales each weight by its own gradients, so the networks train independently.
    optimizer = torch.optim.Adam(batched_networks.parameters(), _LEARNING_RATE, fused=True)
    unfinished = torch.arange(len(targets))
    finished_at, best = torch.zeros(len(targets), dtype=torch.long), torch.zeros(len(targets), dtype=torch.float64)
    for epoch in progress.track(range(1, epochs + 1), description=f"Training {len(targets)} networks"):
        order = torch.randperm(len(training), generator=generator)
        for scores, classes in zip(
            training[order].split(_BATCH_SIZE), targets[unfinished][:, order].split(_BATCH_SIZE, 1), strict=True
        ):
            optimizer.zero_grad()
            (
                nn.functional.cross_entropy(batched_networks(unfinished, scores), classes, reduction="sum")
                / _BATCH_SIZE
            ).backward()
            optimizer.step()
        with torch.no_grad():
            is_correct = batched_networks(unfinished, validation).max(dim=1).indices == validation_targets[unfinished]
        best[unfinished] = best[unfinished].maximum(is_correct.double().mean(dim=1))
        finished = is_correct.all(dim=1)
        finished_at[unfinished[finished]] = epoch
        unfinished = unfinished[~finished]
        if not len(unfinished):
            break
    return [
        Outcome(scale, nodes, [count or None for count in counts.tolist()], accuracy.tolist())
        for (scale, nodes), counts, accuracy in zip(
            designs, finished_at.split(len(IPIP50)), best.split(len(IPIP50)), strict=True
        )
    ]
