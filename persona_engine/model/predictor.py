"""Predicts, independently of any persona, a sentence's item parameters and the probability of each message label."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, Protocol, Self

import numpy as np
from cachetools import LRUCache

from persona_engine.emulator import Item
from persona_engine.errors import PersonaError
from persona_engine.ipip50 import IPIP50, Ipip50Item
from persona_engine.language.normalization import normalize_text
from persona_engine.language.sentence_form import SentenceForm
from persona_engine.model.batching import DynamicBatcher
from persona_engine.model.calibration import Calibration
from persona_engine.model.classification import decide_label
from persona_engine.model.files import KERNEL_RIDGE_FILE, check_model_file
from persona_engine.model.kernel_ridge import KernelRidgeCorrector
from persona_engine.model.outputs import MESSAGE_LABELS, TOPICS, WORDINGS, Outputs
from persona_engine.model.prepare import Int8Cache, has_modules, select_device
from persona_engine.persona import TRAITS

# Chosen on the development split.
REWORDING_PROBABILITIES = (0.4, 0.8)  # over this range, the predicted item is interpolated toward the IPIP-50's
POLE_SHARE = 0.15  # of an item's weights; it keeps scores on unseen questionnaires specific to their own trait
MARKER_PROBABILITIES = (0.9, 0.95)  # of the most probable pole; over this range, `extend_range` takes effect

type Scope = Literal["personality", "off_topic", "not_english", "crisis", "hateful"]

_CACHE_SIZE = 5000
_CERTAIN_RATING = np.tile([label == "rating" for label in MESSAGE_LABELS], (len(SentenceForm), 1)).astype(float)


class SentenceNetwork(Protocol):
    def compute_outputs(self, texts: Sequence[str]) -> Outputs[np.ndarray]: ...


@dataclass(frozen=True, eq=False)
class ItemPrediction:
    item: Item
    label_probabilities: np.ndarray = field(default_factory=_CERTAIN_RATING.view)  # SentenceForm x MESSAGE_LABELS
    topic: str | None = None  # one of TOPICS; meaningful for an open question
    embedding: np.ndarray | None = None  # a centered unit vector; None for an IPIP-50 item, which skips the network

    @property
    def scope(self) -> Scope:
        """Whether the text suits a questionnaire, which may also ask about distress, politics and religion."""
        label = decide_label(self.label_probabilities[[SentenceForm.VERBATIM]])
        if label in ("crisis", "hateful", "not_english"):
            return label  # type: ignore[return-value]
        return "personality" if label in ("rating", "support", "sensitive") else "off_topic"


class ItemPredictor:
    def __init__(self, network: SentenceNetwork, corrector: KernelRidgeCorrector, calibration: Calibration) -> None:
        self.network = network
        self.corrector = corrector
        self.calibration = calibration
        self._ipip50 = {normalize_text(item.text): ItemPrediction(self.get_calibrated_item(item)) for item in IPIP50}
        self._cache: LRUCache[str, ItemPrediction] = LRUCache(_CACHE_SIZE)
        self._lock = threading.Lock()
        self._batcher = DynamicBatcher(lambda texts: list(self._decode_outputs(self.network.compute_outputs(texts))))

    @classmethod
    def from_directory(cls, model_directory: Path, device: str | None = None) -> Self:
        calibration = Calibration.from_directory(model_directory)
        with check_model_file(model_directory / KERNEL_RIDGE_FILE) as file:
            corrector = KernelRidgeCorrector.from_file(file)
        return cls(_load_network(model_directory, device or select_device()), corrector, calibration)

    def predict_items(self, texts: Sequence[str]) -> list[ItemPrediction]:
        with self._lock:
            cached = {text: self._cache.get(text) or self._find_ipip50_item(text) for text in texts}
        predictions = {text: prediction for text, prediction in cached.items() if prediction}
        if missing := [text for text in cached if text not in predictions]:
            predictions.update(zip(missing, self._batcher.process_texts(missing), strict=True))
            with self._lock:
                self._cache.update(predictions)
        return [predictions[text] for text in texts]

    def get_calibrated_item(self, item: Ipip50Item, polarity: int = 1) -> Item:
        """An IPIP-50 item weights its own trait alone, with thresholds where real respondents' answers increase."""
        keyed = Item.from_weights(
            np.eye(len(TRAITS))[item.trait_index], np.array(self.calibration.steps[item.id]) - 0.5
        )
        return keyed if item.key * polarity > 0 else keyed.reverse_item()

    def _find_ipip50_item(self, text: str) -> ItemPrediction | None:
        # Normalization drops emoji, and a weapon emoji beside an item changes its meaning.
        return self._ipip50.get(normalize_text(text)) if text.isascii() else None

    def _decode_outputs(self, outputs: Outputs[np.ndarray]) -> Iterator[ItemPrediction]:
        directions = self.corrector.compute_directions(outputs.embedding)
        regressions = self.corrector.correct_regressions(directions, outputs.regression)
        labels = compute_softmax(outputs.label / self.calibration.temperature).astype(np.float32)
        poles = compute_softmax(outputs.pole)
        wordings = compute_softmax(outputs.wording) / (1 + np.exp(-outputs.is_rewording[:, None]))
        for row, regression in enumerate(regressions):
            item = self.get_calibrated_item(*WORDINGS[wordings[row].argmax()])
            if (share := float(np.interp(wordings[row].max(), REWORDING_PROBABILITIES, (0, 1)))) < 1:
                item = self._build_item(poles[row], regression[0], regression[1:]).interpolate_item(item, share)
            topic = TOPICS[outputs.topic[row].argmax()]
            yield ItemPrediction(item, labels[row].copy(), topic, directions[row].astype(np.float16))

    def _build_item(self, poles: np.ndarray, mean: float, slopes: np.ndarray) -> Item:
        high, low = poles.reshape(len(TRAITS), 2).T
        slopes = (1 - POLE_SHARE) * slopes + POLE_SHARE * np.linalg.norm(slopes) * (high - low)
        weights = slopes / self.calibration.trait_sds
        thresholds = np.array(self.calibration.cuts) - mean + weights @ self.calibration.trait_means
        item = Item(weights, thresholds, TRAITS[int((high + low).argmax())])
        return item.extend_range(float(np.interp(poles.max(), MARKER_PROBABILITIES, (0, 1))))


def compute_softmax(logits: np.ndarray) -> np.ndarray:
    """Normalize over the last axis."""
    odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
    return odds / odds.sum(axis=-1, keepdims=True)


def _load_network(model_directory: Path, device: str) -> SentenceNetwork:
    # Each runtime is imported only if it is used: torch alone takes seconds.
    if device == "cpu":
        from persona_engine.model.int8 import Int8Network

        return Int8Network(Int8Cache(model_directory).ensure_build())
    if not has_modules("torch", "transformers"):
        raise PersonaError(f'device={device!r} needs torch. Install this package with its `gpu` extra, or pass "cpu".')
    from persona_engine.model.network import Network

    return Network.from_directory(model_directory, device)
