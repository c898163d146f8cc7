"""The paper's main system: a frozen encoder and dense layers, trained on the 50 originals alone."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from rich.progress import Progress
from safetensors.torch import load_file, save

from persona_engine.answer import NEUTRAL
from persona_engine.errors import PersonaError
from persona_engine.ipip50 import IPIP50
from persona_engine.model.files import fetch_encoder
from persona_engine.model.network import Encoder
from persona_engine.training.baselines.dense import DenseLayers, fit_layers
from persona_engine.training.baselines.reference_answers import Steps, compute_ipip50_answers
from persona_engine.training.datasets.model_written import Rewording, read_evaluation_rewordings
from persona_engine.training.datasets.splits import Split
from persona_engine.training.evaluation.metrics import Metric, draw_random_scores
from persona_engine.training.evaluation.report import Report
from persona_engine.training.evaluation.rewordings import RewordingResults, compute_similarities

LAYERS_FILE = "dense_layers.safetensors"
METADATA_FILE = "baseline.json"

_ORIGINALS = [item.text for item in IPIP50]
_PERSONAS_PER_BATCH = 50


class Pretrained(NamedTuple):
    name: str
    revision: str


BERT_LARGE = Pretrained("google-bert/bert-large-uncased", "6da4b6a26a1877e173fca3225479512db81a5e5b")


class FrozenEncoder:
    """Caches its embeddings, since BERT-large is slow and both the answers and the similarities need them."""

    def __init__(self, pretrained: Pretrained) -> None:
        self.pretrained = pretrained
        self._embeddings: dict[str, np.ndarray] = {}

    @cached_property
    def _encoder(self) -> Encoder:
        return Encoder(fetch_encoder(*self.pretrained)).eval()

    def embed_texts(self, texts: Sequence[str]) -> np.ndarray:
        if new := [text for text in dict.fromkeys(texts) if text not in self._embeddings]:
            self._embeddings.update(zip(new, self._encoder.embed_texts(new), strict=True))
        return np.stack([self._embeddings[text] for text in texts])


@dataclass(frozen=True)
class BertBaseline:
    encoder: FrozenEncoder
    layers: DenseLayers
    steps: Steps  # stored with it, so that it is measured against its training targets

    @classmethod
    def train_layers(
        cls, pretrained: Pretrained, steps: Steps, *, epochs: int, seed: int, progress: Progress
    ) -> BertBaseline:
        encoder = FrozenEncoder(pretrained)
        task = progress.add_task(f"Reading the IPIP-50 with {pretrained.name}", total=None)
        originals = torch.from_numpy(encoder.embed_texts(_ORIGINALS))
        progress.update(task, total=1, completed=1)
        return cls(encoder, fit_layers(originals, steps, epochs=epochs, seed=seed, progress=progress), steps)

    @classmethod
    def from_directory(cls, model_directory: Path) -> BertBaseline:
        try:
            metadata = json.loads((model_directory / METADATA_FILE).read_bytes())
            weights = load_file(model_directory / LAYERS_FILE)
        except Exception as error:  # a missing or truncated file: json and safetensors raise their own errors
            raise PersonaError(
                f"{model_directory} holds no trained BERT-large baseline. "
                f"Train one with `persona train --system bert-large --out {model_directory}`."
            ) from error
        layers = DenseLayers(len(weights["centre"])).eval()
        layers.load_state_dict(weights)
        return cls(FrozenEncoder(Pretrained(*metadata["encoder"])), layers, metadata["steps"])

    def write_files(self, model_directory: Path) -> None:
        metadata = json.dumps({"encoder": self.encoder.pretrained, "steps": self.steps})
        (model_directory / METADATA_FILE).write_text(metadata + "\n", encoding="utf-8")
        (model_directory / LAYERS_FILE).write_bytes(save(self.layers.state_dict()))

    @torch.no_grad()
    def answer_questions(self, scores: np.ndarray, questions: Sequence[str]) -> np.ndarray:
        """Return personas x questions, all in 1..5. As in the paper, questions are not parsed or declined."""
        embeddings = torch.from_numpy(self.encoder.embed_texts(questions))
        batches = torch.from_numpy(scores).split(_PERSONAS_PER_BATCH)
        return torch.cat([self.layers(batch, embeddings).argmax(dim=2) + 1 for batch in batches]).numpy()

    def measure_originals(self) -> Metric:
        is_correct = self.answer_questions(draw_random_scores(), _ORIGINALS) == compute_ipip50_answers(
            self.steps, draw_random_scores()
        )
        return Metric("Originals: exact", is_correct.mean(), len(IPIP50))

    def measure_rewordings(self, rewordings: Sequence[Rewording]) -> RewordingResults:
        scores = draw_random_scores()
        originals = compute_ipip50_answers(self.steps, scores)[
            :, [IPIP50.index(rewording.item) for rewording in rewordings]
        ]
        expected = NEUTRAL + (originals - NEUTRAL) * np.array([rewording.polarity for rewording in rewordings])
        return RewordingResults(
            rewordings, expected, self.answer_questions(scores, [rewording.text for rewording in rewordings])
        )

    def evaluate_split(self, split: Split, progress: Progress) -> Report:
        rewordings = read_evaluation_rewordings(split)
        task = progress.add_task(f"Answering {len(rewordings)} rewordings", total=None)
        results = self.measure_rewordings(rewordings)
        progress.update(task, total=1, completed=1)
        return Report(
            title=f"Frozen {self.encoder.pretrained.name} and five dense layers, on the {split} sets",
            metrics=[self.measure_originals(), *results.compute_metrics()],
            rewordings=results,
            similarities=compute_similarities(self.encoder.embed_texts, rewordings),
            notes=["This baseline is measured on the rewordings alone. The targets are the shipped model's."],
        )
