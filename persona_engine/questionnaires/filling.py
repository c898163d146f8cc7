"""Completes a questionnaire as a persona."""

from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from persona_engine.answer import LABELS
from persona_engine.engine import Engine
from persona_engine.persona import Persona
from persona_engine.questionnaires.answers import Response, compute_keyed_scores
from persona_engine.questionnaires.export import Report, export_report
from persona_engine.questionnaires.questionnaire import Questionnaire
from persona_engine.scale_points import DEFAULT_POINTS, check_points, to_points

_FLAG_BY_SCOPE = {
    "off_topic": "may not be about personality",
    "not_english": "may not be English",
    "crisis": "may be about self-harm",
    "hateful": "may be hateful",
}


@dataclass(frozen=True)
class CompletedQuestionnaire:
    persona: Persona
    questionnaire: Questionnaire
    points: int
    values: tuple[int, ...]  # raw answers, from 1 to `points`
    flags: tuple[str | None, ...]  # by item: a warning if the model classifies it as out of scope

    @property
    def responses(self) -> tuple[Response, ...]:
        pairs = zip(self.questionnaire.items, self.values, strict=True)
        return tuple(Response(item, value, self.points) for item, value in pairs)

    @property
    def scores(self) -> dict[str, float]:
        """The keyed score, on 0..40, of each trait that has keyed items."""
        return compute_keyed_scores(self.responses)

    @property
    def labels(self) -> list[str]:
        """Each answer's label: the nearer pole, the five-point label or, on other scales, its direction."""
        labels = []
        for item, value, points in self.responses:
            side_index = 1 + int(np.sign(2 * value - points - 1))
            if item.poles:
                labels.append((item.poles[0], "neutral", item.poles[1])[side_index])
            else:
                labels.append(LABELS[value - 1 if points == DEFAULT_POINTS else 2 * side_index])
        return labels

    def save(self, path: Path | str) -> None:
        """Write the answers to `path` as CSV, TSV, xlsx or an HTML report, depending on its suffix."""
        rows = list(zip(self.responses, self.labels, self.flags, strict=True))
        export_report(Report(self.persona, self.questionnaire, self.points, rows, self.scores), Path(path))


def fill_in(
    engine: Engine,
    persona: Persona,
    questionnaire: Questionnaire | str | Path | Iterable[str],
    points: int = DEFAULT_POINTS,
) -> CompletedQuestionnaire:
    """Answer every item of `questionnaire` as `persona`. The keys are used only for scoring, not for answering."""
    check_points(points)
    questionnaire = Questionnaire.from_source(questionnaire)
    predictions = questionnaire.predict_items(engine)
    values = to_points(
        np.array([prediction.item.compute_position(persona.scores) for prediction in predictions]), points
    )
    flags = tuple(_FLAG_BY_SCOPE.get(prediction.scope) for prediction in predictions)
    return CompletedQuestionnaire(persona, questionnaire, points, tuple(values.tolist()), flags)
