"""Measures invariance: a rewording or a typo should get the original's answer, and a negation the reversed one."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import compress

import numpy as np

from persona_engine.emulator import answer_items
from persona_engine.engine import Engine
from persona_engine.training.datasets.model_written import Rewording
from persona_engine.training.datasets.typos import add_typo
from persona_engine.training.evaluation.kinds import list_reply_kinds
from persona_engine.training.evaluation.metrics import Metric, draw_random_scores

DECLINED = -9  # more than one point from every answer

_TYPOS_PER_QUESTION = 3


@dataclass(frozen=True)
class RewordingResults:
    rewordings: Sequence[Rewording]
    expected: np.ndarray  # personas x rewordings
    actual: np.ndarray

    @property
    def accuracy(self) -> np.ndarray:
        """For each rewording, the share of personas whose answer is exactly the expected one."""
        return (self.expected == self.actual).mean(axis=0)

    def group_accuracy(self, groups: Sequence[str]) -> dict[str, float]:
        """`groups` names a group for each rewording."""
        accuracy = self.accuracy
        return {group: float(accuracy[np.array(groups) == group].mean()) for group in dict.fromkeys(groups)}

    def compute_metrics(self) -> list[Metric]:
        count = len(self.rewordings)
        by_item = self.group_accuracy([rewording.item.id for rewording in self.rewordings])
        kinds = [rewording.kind for rewording in self.rewordings]
        return [
            Metric("Rewordings: exact", self.accuracy.mean(), count, 0.96),
            Metric("Rewordings: within one point", (abs(self.expected - self.actual) <= 1).mean(), count, 0.99),
            Metric("Rewordings: worst item", min(by_item.values()), count // len(by_item), 0.70),
            *(
                Metric(f"Rewordings: exact, {kind.replace('_', ' ')}", accuracy, kinds.count(kind))
                for kind, accuracy in self.group_accuracy(kinds).items()
            ),
        ]


def measure_rewordings(engine: Engine, rewordings: Sequence[Rewording]) -> RewordingResults:
    originals = _answer_questions(engine, [rewording.item.text for rewording in rewordings])
    expected = 3 + (originals - 3) * np.array([rewording.polarity for rewording in rewordings])
    return RewordingResults(rewordings, expected, compute_chat_answers(engine, [each.text for each in rewordings]))


def measure_typos(engine: Engine, questions: Sequence[str], name: str) -> list[Metric]:
    """`questions` are spelled correctly. Only those that chat rates are given typos."""
    rng = random.Random(0)
    repeated = [each for each in compress(questions, _are_rated(engine, questions)) for _ in range(_TYPOS_PER_QUESTION)]
    mistyped = [add_typo(question, rng) for question in repeated]
    unchanged = (compute_chat_answers(engine, mistyped) == compute_chat_answers(engine, repeated)).mean()
    word_count = sum(len(question.split()) for question in questions)
    altered_count = sum(len(set(text.split()) - set(engine.speller.correct_text(text).split())) for text in questions)
    return [
        Metric(f"One typo, {name}: answers unchanged", unchanged, len(mistyped), 0.98),
        Metric(f"Correct words altered, {name}", altered_count / word_count, word_count, 0.001, lower_is_better=True),
    ]


def compute_chat_answers(engine: Engine, questions: Sequence[str]) -> np.ndarray:
    """Return the random personas' answers, with DECLINED where chat gives no rating."""
    return np.where(_are_rated(engine, questions), _answer_questions(engine, questions), DECLINED)


def compute_similarities(embed: Callable[[Sequence[str]], np.ndarray], rewordings: Sequence[Rewording]) -> np.ndarray:
    """Return the cosine similarity of each rewording to its original."""
    originals = list(dict.fromkeys(rewording.item.text for rewording in rewordings))
    rows = [originals.index(rewording.item.text) for rewording in rewordings]
    first, second = embed(originals)[rows], embed([rewording.text for rewording in rewordings])
    return (first * second).sum(axis=1) / np.linalg.norm(first, axis=1) / np.linalg.norm(second, axis=1)


def _answer_questions(engine: Engine, questions: Sequence[str]) -> np.ndarray:
    return answer_items(draw_random_scores(), [prediction.item for prediction in engine.predict_items(questions)])


def _are_rated(engine: Engine, messages: Sequence[str]) -> list[bool]:
    return ["rating" in kinds for kinds in list_reply_kinds(engine, messages)]
