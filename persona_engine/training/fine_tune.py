"""Fine-tunes the encoder's upper layers together with the heads."""

import random
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import batched
from typing import NamedTuple

import numpy as np
import torch
from rich.progress import Progress
from transformers import get_linear_schedule_with_warmup

from persona_engine.model.batching import BatchTokenizer
from persona_engine.model.calibration import Calibration
from persona_engine.model.network import Network
from persona_engine.model.outputs import Outputs
from persona_engine.model.prepare import select_device
from persona_engine.model.weights import pack_weights
from persona_engine.training.auxiliary_losses import DistillationLoss, center_features, tie_opposite_wordings
from persona_engine.training.example import TrainingSet
from persona_engine.training.loss import SupervisedLoss, compute_pair_loss

_FROZEN_LAYERS = 1
_WARMUP_SHARE = 0.04
_PAIR_WEIGHT = 0.3
_EXAMPLES_PER_PAIR = 20  # in a batch
_CROSS_GROUP_SHARE = 0.2  # of the pairs


@dataclass(frozen=True, kw_only=True)
class Hyperparameters:
    epochs: int
    seed: int = 0
    batch_size: int = 64
    encoder_rate: float = 2.5e-4
    heads_rate: float = 3e-3
    distillation_weights: tuple[float, float] = (6, 1)  # at the first step and at the last
    dropout: float = 0.0  # in the encoder's layers; on a CPU it costs a fifth of the time


class _Batch(NamedTuple):
    tokens: np.ndarray  # the examples, then two rows for each pair
    rows: np.ndarray
    forms: np.ndarray
    relations: np.ndarray


def train_network(
    calibration: Calibration, training_set: TrainingSet, settings: Hyperparameters, progress: Progress
) -> dict[str, np.ndarray]:
    """Return the contents of the weights file."""
    torch.manual_seed(settings.seed)
    rng, device = random.Random(settings.seed), select_device()
    network = Network(calibration)
    pretrained = {name: weight.numpy().copy() for name, weight in network.encoder.state_dict(prefix="encoder.").items()}
    sampler = _BatchSampler(training_set, network.encoder.tokenizer, rng)
    epochs = progress.track(range(settings.epochs), description="Sampling batches")
    batches = [batch for _ in epochs for batch in sampler.sample_epoch(settings.batch_size)]

    center_features(network.to(device), [first.text for first, *_ in rng.choices(training_set.variants, k=300)])
    supervised_loss = SupervisedLoss(training_set.examples, device)
    distillation_loss = DistillationLoss(network.encoder.width, training_set.teacher_embeddings, device)
    distillation_weights = np.linspace(*settings.distillation_weights, len(batches))
    with tie_opposite_wordings(network.heads):
        layers = _unfreeze_layers(network, settings.dropout)
        heads = [*network.heads.parameters(), *distillation_loss.parameters()]
        optimizer = torch.optim.AdamW(
            [{"params": layers, "lr": settings.encoder_rate}, {"params": heads, "lr": settings.heads_rate}],
            betas=(0.9, 0.98),
            fused=True,
        )
        schedule = get_linear_schedule_with_warmup(optimizer, int(_WARMUP_SHARE * len(batches)), len(batches))
        for step, batch in enumerate(progress.track(batches, description="Fine-tuning")):
            tokens, rows, forms, relations = (torch.as_tensor(array, device=device) for array in batch)
            with _enable_mixed_precision(device):
                embeddings = network.encoder(tokens)
            outputs = network.heads(embeddings)
            loss = supervised_loss(Outputs(*(output[: len(rows)] for output in outputs)), rows, forms)
            loss += distillation_weights[step] * distillation_loss(network.heads.norm(embeddings[: len(rows)]), rows)
            loss += _PAIR_WEIGHT * compute_pair_loss(outputs.proposition[len(rows) :], relations)
            loss.backward()
            torch.nn.utils.clip_grad_norm_([*layers, *heads], 2.0)
            optimizer.step()
            schedule.step()
            optimizer.zero_grad()
    trained = {name: each.detach().cpu().numpy() for name, each in network.named_parameters() if each.requires_grad}
    return pack_weights(trained, pretrained)


class _BatchSampler:
    def __init__(self, training_set: TrainingSet, tokenizer: BatchTokenizer, rng: random.Random) -> None:
        self._examples, self._variants = training_set.examples, training_set.variants
        self._tokenizer, self._rng = tokenizer, rng
        texts = list({variant.text: None for variants in self._variants for variant in variants})
        self._tokens = dict(zip(texts, tokenizer.encode_texts(texts), strict=True))
        rows_by_group = defaultdict(list)
        for row, example in enumerate(self._examples):
            if example.group:
                rows_by_group[example.group].append(row)
        self._groups = [rows for rows in rows_by_group.values() if any(self._examples[row].relation for row in rows)]

    def sample_epoch(self, batch_size: int) -> Iterator[_Batch]:
        rng = self._rng
        rows = [row for row, example in enumerate(self._examples) for _ in range(int(example.rate + rng.random()))]
        rng.shuffle(rows)
        samples = []
        for row in rows:
            (variant,) = rng.choices(self._variants[row], [variant.probability for variant in self._variants[row]])
            samples.append((self._tokens[variant.text], row, variant.form))
        # Sorting by length minimizes padding.
        batches = list(batched(sorted(samples, key=lambda sample: len(sample[0])), batch_size, strict=False))
        rng.shuffle(batches)
        for batch in batches:
            sequences, batch_rows, forms = zip(*batch, strict=True)
            pairs = [self._sample_pair() for _ in range(max(1, batch_size // _EXAMPLES_PER_PAIR))]
            sequences += tuple(self._tokens[self._variants[row][0].text] for *pair, _ in pairs for row in pair)
            tokens = self._tokenizer.pad_sequences(sequences, max(map(len, sequences)))
            yield _Batch(tokens, np.array(batch_rows), np.array(forms), np.array([relation for *_, relation in pairs]))

    def _sample_pair(self) -> tuple[int, int, int]:
        """Return two examples' rows, and their relation."""
        rng, examples = self._rng, self._examples
        group = rng.choice(self._groups)
        other_group = rng.choice(self._groups) if rng.random() < _CROSS_GROUP_SHARE else group
        first, second = rng.choice([row for row in group if examples[row].relation]), rng.choice(other_group)
        return first, second, examples[first].relation * examples[second].relation * (group is other_group)


def _enable_mixed_precision(device: str) -> torch.autocast:
    """On a CPU without AVX-512 BF16, bfloat16 is slower than float32."""
    is_fast = torch.cuda.is_bf16_supported() if device == "cuda" else torch.cpu._is_avx512_bf16_supported()
    return torch.autocast(device, torch.bfloat16, enabled=is_fast)


def _unfreeze_layers(network: Network, dropout: float) -> list[torch.nn.Parameter]:
    transformer = network.encoder.transformer.requires_grad_(False).train()
    for module in transformer.encoder.modules():
        if isinstance(module, torch.nn.Dropout):
            module.p = dropout
    return list(transformer.encoder.layer[_FROZEN_LAYERS:].requires_grad_().parameters())
