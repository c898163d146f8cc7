"""The paper's Figure 3: five dense layers, from a frozen encoder's embedding and five scores to an answer."""

from itertools import pairwise
from typing import override

import torch
from rich.progress import Progress
from torch import nn

from persona_engine.answer import LABELS
from persona_engine.persona import MAX_SCORE, TRAITS
from persona_engine.training.baselines.reference_answers import Steps, compute_ipip50_answers

_WIDTHS = (128, 64, 64, 64, 64)  # the paper gives none
_SCORE_UNIT = 4  # small, so that five scores carry weight beside 1,024 embedding values

_BATCHES_PER_EPOCH = 100
_PERSONAS_PER_BATCH = 16
_LEARNING_RATE = 3e-3


class DenseLayers(nn.Module):
    centre: torch.Tensor  # this spelling is a key in saved baselines
    spread: torch.Tensor

    def __init__(self, width: int) -> None:
        super().__init__()
        self.register_buffer("centre", torch.zeros(width))
        self.register_buffer("spread", torch.ones(()))
        # The first layer is in two halves, so that each question and each persona goes through it only once.
        self.from_question = nn.Linear(width, _WIDTHS[0])
        self.from_persona = nn.Linear(len(TRAITS), _WIDTHS[0], bias=False)
        self.rest = nn.Sequential(
            *(part for sizes in pairwise((*_WIDTHS, len(LABELS))) for part in (nn.ReLU(), nn.Linear(*sizes)))
        )

    @override
    def forward(self, scores: torch.Tensor, embeddings: torch.Tensor) -> torch.Tensor:
        """Logits: personas x questions x the five answers."""
        questions = self.from_question((embeddings - self.centre) / self.spread)
        personas = self.from_persona((scores - MAX_SCORE / 2) / _SCORE_UNIT)
        return self.rest(personas[:, None] + questions)


def fit_layers(originals: torch.Tensor, steps: Steps, *, epochs: int, seed: int, progress: Progress) -> DenseLayers:
    """`originals` are the IPIP-50's embeddings. Every batch is all of them, for newly drawn personas."""
    torch.manual_seed(seed)
    layers = DenseLayers(originals.shape[1])
    # BERT's sentence embeddings are anisotropic, so they are centered and scaled.
    layers.centre = originals.mean(dim=0)
    layers.spread = (originals - layers.centre).std()

    batches = epochs * _BATCHES_PER_EPOCH
    optimizer = torch.optim.Adam(layers.parameters(), fused=True)
    schedule = torch.optim.lr_scheduler.OneCycleLR(optimizer, _LEARNING_RATE, total_steps=batches, pct_start=0.1)
    for _ in progress.track(range(batches), description="Training the dense layers"):
        scores = torch.randint(MAX_SCORE + 1, (_PERSONAS_PER_BATCH, len(TRAITS)))
        classes = torch.from_numpy(compute_ipip50_answers(steps, scores.numpy()) - 1).long()
        optimizer.zero_grad()
        nn.functional.cross_entropy(layers(scores, originals).transpose(1, 2), classes).backward()
        nn.utils.clip_grad_norm_(layers.parameters(), 1.0)
        optimizer.step()
        schedule.step()
    return layers.eval()
