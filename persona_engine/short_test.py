"""Scores the 20-item short test, and creates the persona that mirrors those scores."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from persona_engine.answer import LABELS
from persona_engine.errors import PersonaError
from persona_engine.ipip50 import SHORT_TEST
from persona_engine.language import bot_lines
from persona_engine.persona import TRAITS, Persona
from persona_engine.questionnaires.answers import Response, compute_keyed_scores
from persona_engine.questionnaires.filling import fill_in
from persona_engine.questionnaires.questionnaire import IPIP50_QUESTIONNAIRE

if TYPE_CHECKING:
    from persona_engine.engine import Engine

VALUES = range(1, len(LABELS) + 1)


def score(answers: Sequence[int]) -> dict[str, int]:
    """Return each trait's score, 0 to 40. `answers` has one value per `SHORT_TEST` item: 1 (disagree) to 5 (agree)."""
    if len(answers) != len(SHORT_TEST):
        raise PersonaError(f"There are {len(answers)} answers to {len(SHORT_TEST)} items. Pass one per item, in order.")
    for number, value in enumerate(answers, start=1):
        if value not in VALUES:
            raise PersonaError(f"Answer {number} is {value!r}. Pass an integer from 1 to 5.")
    items = {item.id: item for item in IPIP50_QUESTIONNAIRE.items}
    responses = [Response(items[item.id], value, len(VALUES)) for item, value in zip(SHORT_TEST, answers, strict=True)]
    return _round_scores(compute_keyed_scores(responses))


def score_persona(engine: Engine, persona: Persona) -> dict[str, int]:
    """Administer the full IPIP-50 to `persona`, and score it like a human respondent."""
    return _round_scores(fill_in(engine, persona, IPIP50_QUESTIONNAIRE).scores)


def mirror(scores: Mapping[str, int], name: str = bot_lines.MIRROR_NAME) -> Persona:
    """Return a persona with `scores`. It is not saved to any store."""
    if set(scores) != set(TRAITS):
        raise PersonaError(f"The scores are for {', '.join(scores) or 'nothing'}. Pass {', '.join(TRAITS)}.")
    return Persona(name=name, description=bot_lines.MIRROR_DESCRIPTION, **scores)  # type: ignore[arg-type]


def _round_scores(scores: Mapping[str, float]) -> dict[str, int]:
    return {trait: round(score) for trait, score in scores.items()}
