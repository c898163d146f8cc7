"""Fits the parameters that come from real data: the IPIP-50's steps, item regressions, cuts and the temperature."""

from collections import defaultdict
from collections.abc import Iterator, Sequence, Set
from itertools import product

import numpy as np

from persona_engine.ipip50 import IPIP50, TWINS
from persona_engine.language.normalization import normalize_text
from persona_engine.model.predictor import compute_softmax
from persona_engine.persona import TRAITS
from persona_engine.training.datasets.surveys import Survey, fit_regression

_UPWARD_STEPS = (2, 3, 4, 5)
_MAX_RESPONDENTS = 1000  # for each item, in `fit_cuts`


def get_keyed_answers(ipip50: Survey) -> dict[str, np.ndarray]:
    """Return each item's answers, reverse-scored where it is reverse-keyed, from the complete rows."""
    complete = ipip50.answers[~np.isnan(ipip50.answers).any(axis=1)]
    columns = {normalize_text(text): complete[:, column] for column, text in enumerate(ipip50.texts)}
    return {item.id: 3 + item.key * (columns[normalize_text(item.text)] - 3) for item in IPIP50}


def compute_trait_scores(answers: dict[str, np.ndarray]) -> np.ndarray:
    """Return respondents x traits, on 0..40."""
    return np.column_stack(
        [sum(answers[item.id] - 1 for item in IPIP50 if item.trait_index == index) for index in range(len(TRAITS))]
    )


def order_steps(answers: dict[str, np.ndarray]) -> dict[str, list[int]]:
    """Rank each trait's 40 upward steps by the share of respondents who took them.

    A persona with score s has taken the first s, so its ten answers sum to s. Twin items get adjacent ranks, or the
    persona would contradict itself on them at most scores.
    """
    share = {(id_, step): float((answers[id_] >= step).mean()) for id_ in answers for step in _UPWARD_STEPS}
    twin = {**dict(TWINS), **{second: first for first, second in TWINS}}

    def get_sort_key(id_and_step: tuple[str, int]) -> tuple[float, str, float]:
        id_, step = id_and_step
        other = twin.get(id_, id_)
        return share[id_, step] + share[other, step], min(id_, other), share[id_, step]

    steps: dict[str, list[int]] = {item.id: [] for item in IPIP50}
    for index in range(len(TRAITS)):
        ids = [item.id for item in IPIP50 if item.trait_index == index]
        for score, (id_, _) in enumerate(sorted(product(ids, _UPWARD_STEPS), key=get_sort_key, reverse=True), start=1):
            steps[id_].append(score)
    return steps


def fit_item_regressions(surveys: Sequence[Survey], held_out: Set[str]) -> dict[str, np.ndarray]:
    """Return, by normalized text, the mean and five slopes, averaged over the surveys that asked the item."""
    regressions = defaultdict(list)
    for text, regression, *_ in _fit_items(surveys, held_out):
        regressions[text].append(regression)
    return {text: np.mean(fits, axis=0) for text, fits in regressions.items()}


def fit_cuts(surveys: Sequence[Survey], held_out: Set[str]) -> list[float]:
    """Return the rounding points of a predicted mean that minimize absolute error.

    They are symmetric about 3, so that a negation gets the reversed answer.
    """
    predicted, observed = [], []
    for _, regression, answers, scores in _fit_items(surveys, held_out):
        predicted.append(regression[0] + scores[:_MAX_RESPONDENTS] @ regression[1:])
        observed.append(answers[:_MAX_RESPONDENTS])
    offsets = np.concatenate(predicted) - 3
    distances, outward_answers = np.abs(offsets), (np.concatenate(observed) - 3) * np.sign(offsets)

    def select_cut(step: int, candidates: np.ndarray) -> float:
        gains = np.abs(outward_answers - step + 1) - np.abs(outward_answers - step)
        return round(float(max(candidates, key=lambda cut: gains[distances > cut].sum())), 2)

    inner, outer = select_cut(1, np.arange(0.1, 0.9, 0.02)), select_cut(2, np.arange(0.9, 2, 0.02))
    return [3 - outer, 3 - inner, 3 + inner, 3 + outer]


def fit_temperature(logits: np.ndarray, is_acceptable: np.ndarray) -> float:
    """Return the temperature that maximizes the likelihood of the acceptable labels. Both are examples x labels."""

    def compute_log_likelihood(temperature: float) -> float:
        return float(np.log((compute_softmax(logits / temperature) * is_acceptable).sum(axis=1)).sum())

    return round(float(max(np.arange(0.5, 4, 0.05), key=compute_log_likelihood)), 2)


def _fit_items(
    surveys: Sequence[Survey], held_out: Set[str]
) -> Iterator[tuple[str, np.ndarray, np.ndarray, np.ndarray]]:
    for survey in surveys:
        for column, text in enumerate(survey.normalized_texts):
            if text not in held_out:
                answers, scores = survey.get_answers_and_scores(column, held_out)
                yield text, fit_regression(answers, scores), answers, scores
