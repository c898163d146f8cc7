"""Fits a persona to one respondent's answers."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from persona_engine.engine import Engine
from persona_engine.errors import PersonaError
from persona_engine.model.predictor import ItemPrediction
from persona_engine.persona import MAX_SCORE, TRAITS, Persona
from persona_engine.questionnaires.answers import Answers, Response, compute_keyed_scores, format_truncated_list
from persona_engine.questionnaires.estimation import Estimate, estimate_scores
from persona_engine.questionnaires.filling import CompletedQuestionnaire
from persona_engine.questionnaires.items import QuestionnaireItem
from persona_engine.questionnaires.questionnaire import IPIP50_LOOKUP, Questionnaire
from persona_engine.scale_points import DEFAULT_POINTS

IPIP50_ERROR = 3.0  # the IPIP-50's standard error of measurement in humans, similar for all traits
_Z_SCORE_90_PERCENT = 1.645
_ITEMS_PER_TRAIT = 10
_MIN_ITEMS_TO_PRORATE = 8


class TraitFit(NamedTuple):
    score: int
    low: int  # `low` and `high` bound the 90% interval
    high: int
    certainty: str  # "exact", "high", "fair", "low", or "not covered" if the score is mostly the prior mean


@dataclass(frozen=True)
class Fit:
    persona: Persona
    traits: dict[str, TraitFit]
    notes: tuple[str, ...]  # how the answers were parsed, and which items were excluded


def fit(
    engine: Engine,
    answers: CompletedQuestionnaire | Answers | str | Path | Mapping[str, int | str | None],
    name: str,
    *,
    scale: str | None = None,
    questionnaire: Questionnaire | str | Path | None = None,
    respondent: str | int | None = None,
) -> Fit:
    """Fit a persona to `answers`: a file, a completed questionnaire, or a mapping from item text or id to answer.

    The returned persona is private and is not saved.
    """
    if isinstance(answers, CompletedQuestionnaire):
        answers = Answers(answers.responses, is_by_persona=True)
    elif not isinstance(answers, Answers):
        answers = Answers.from_source(answers, scale=scale, questionnaire=questionnaire, respondent=respondent)
    predictions = Questionnaire(name, tuple(response.item for response in answers.responses)).predict_items(engine)
    notes = list(answers.notes)
    included, excluded = [], dict[str, list[str]]()
    for response, prediction in zip(answers.responses, predictions, strict=True):
        if not answers.is_by_persona and (reason := _get_exclusion_reason(response.item, prediction)):
            excluded.setdefault(reason, []).append(response.item.text)
        else:
            included.append((prediction.item, response))
    notes += [f"Left out, since {reason}: {format_truncated_list(texts)}." for reason, texts in excluded.items()]
    if not included:
        raise PersonaError(
            "\n".join([*notes, "No answer is left to fit. Give answers to personality items in English."])
        )
    items, responses = zip(*included, strict=True)
    score_estimate = estimate_scores(items, responses, engine.predictor.calibration, answers.is_by_persona)
    if score_estimate.is_exact:
        notes.append("The answers are as consistent as a persona's, so the ranges allow for no human noise.")
    ipip50_responses = _select_ipip50_responses(answers.responses)
    traits = {
        trait: _fit_trait(
            trait, score_estimate, [response for response in ipip50_responses if response.item.trait == trait]
        )
        for trait in TRAITS
    }
    scores = {trait: trait_fit.score for trait, trait_fit in traits.items()}
    return Fit(Persona(name=name, public=False, **scores), traits, tuple(notes))  # type: ignore[arg-type]


def _get_exclusion_reason(item: QuestionnaireItem, prediction: ItemPrediction) -> str | None:
    if item.trait and item.key:
        contradicts_key = prediction.item.weights[TRAITS.index(item.trait)] * item.key < 0
        return "the model reads them against their keys" if contradicts_key else None
    is_out_of_scope = prediction.scope == "not_english" or (prediction.scope != "personality" and not item.poles)
    return "they may not be about personality" if is_out_of_scope else None


def _select_ipip50_responses(responses: Sequence[Response]) -> list[Response]:
    """Return the responses to IPIP-50 items, with the IPIP-50's own keys."""
    response_by_item = {
        IPIP50_LOOKUP.find_by_text(response.item.text): response for response in responses if not response.item.poles
    }
    return [response._replace(item=item) for item, response in response_by_item.items() if item]


def _fit_trait(trait: str, score_estimate: Estimate, ipip50_responses: list[Response]) -> TraitFit:
    index = TRAITS.index(trait)
    score, error = float(score_estimate.scores[index]), float(score_estimate.errors[index])
    is_standard_form = len(ipip50_responses) == _ITEMS_PER_TRAIT and all(
        response.points == DEFAULT_POINTS for response in ipip50_responses
    )
    if score_estimate.is_exact and is_standard_form:
        score, error = compute_keyed_scores(ipip50_responses)[trait], 0
    elif not score_estimate.is_exact and len(ipip50_responses) >= _MIN_ITEMS_TO_PRORATE:
        score = compute_keyed_scores(ipip50_responses)[trait]
        if all(response.points >= DEFAULT_POINTS for response in ipip50_responses):
            error = IPIP50_ERROR * (_ITEMS_PER_TRAIT / len(ipip50_responses)) ** 0.5
    margin = _Z_SCORE_90_PERCENT * error
    low, high = max(round(score - margin), 0), min(round(score + margin), MAX_SCORE)
    certainty = "exact" if low == high else "high" if margin <= 5.5 else "fair" if margin <= 8.5 else "low"
    return TraitFit(round(score), low, high, certainty if score_estimate.is_covered[index] else "not covered")
