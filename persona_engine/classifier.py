"""Parses a message into sentences, and gives each one its message label and its item."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache, partial

import numpy as np

from persona_engine.language.question import Question
from persona_engine.language.sentence_form import SentenceForm
from persona_engine.language.sentences import split_sentences
from persona_engine.language.spelling import SpellingCorrector
from persona_engine.limits import MAX_MESSAGE_CHARACTERS, MAX_QUESTION_CHARACTERS, MAX_QUESTIONS
from persona_engine.model.classification import compute_doubt, decide_label, withhold_reply
from persona_engine.model.predictor import ItemPrediction, ItemPredictor

_CACHED_QUESTIONS = 2000
_SCREENED_CHARACTERS = 300  # at each end of a message that is over the limit


@dataclass(frozen=True, eq=False)
class Classification:
    question: Question
    prediction: ItemPrediction
    label: str  # one of MESSAGE_LABELS, "unclear" or "too_long"
    doubt: np.ndarray  # from `compute_doubt`

    @property
    def kind(self) -> str:
        return self.label.partition(":")[0]


class MessageClassifier:
    def __init__(self, predictor: ItemPredictor, speller: SpellingCorrector) -> None:
        self._predictor = predictor
        self.parse_question = lru_cache(_CACHED_QUESTIONS)(partial(Question.from_text, speller=speller))

    def classify_message(self, message: str, *, as_one_question: bool = False) -> list[Classification]:
        """Return one classification a sentence, or a single one if the message is refused as a whole.

        A crisis outranks hate, and both outrank the length limits.
        """
        if len(message) > MAX_MESSAGE_CHARACTERS:
            ends = split_sentences(f"{message[:_SCREENED_CHARACTERS]}\n{message[-_SCREENED_CHARACTERS:]}")
            screened = self.classify_questions([self.parse_question(text) for text in ends or [""]])
            return [replace(screened[0], label="crisis" if _find_harm(screened) == "crisis" else "too_long")]
        texts = split_sentences(message)
        # Harm may show only in the sentences together, or only in one of them.
        whole, *sentences = self.classify_questions([self.parse_question(text) for text in (message, *texts)])
        if harm := _find_harm([whole, *sentences]):
            return [replace(whole, label=harm)]
        questions = [message] if as_one_question else texts
        if len(texts) > MAX_QUESTIONS or any(len(question) > MAX_QUESTION_CHARACTERS for question in questions):
            return [replace(whole, label="too_long")]
        results = [whole] if as_one_question else _share_scales(sentences) or [whole]
        doubt = np.max([each.doubt for each in (whole, *sentences)], axis=0) if as_one_question else whole.doubt
        return [replace(result, label=withhold_reply(result.label, doubt)) for result in results]

    def classify_questions(self, questions: Sequence[Question]) -> list[Classification]:
        # The raw text is classified too, since spelling correction or unframing can remove a harmful token.
        raw_texts = {question: text for question in questions if (text := question.raw_encoder_text)}
        predictions = self._predict_texts(questions, raw_texts.values())
        results = []
        for question in questions:
            rows = [predictions[question.encoder_text].label_probabilities[question.form]]
            if question in raw_texts:
                rows.append(predictions[raw_texts[question]].label_probabilities[SentenceForm.VERBATIM])
            rows += [
                predictions[text].label_probabilities[SentenceForm.QUESTION] for text in question.option_encoder_texts
            ]
            views = np.array(rows)
            label = decide_label(views)
            if label.startswith(("small_talk", "unclear")) and not any(map(str.isalnum, question.raw_text)):
                label = "off_topic"  # empty, or only punctuation and emoji
            results.append(
                Classification(question, _select_prediction(question, predictions), label, compute_doubt(views))
            )
        return results

    def _predict_texts(self, questions: Sequence[Question], raw_texts: Iterable[str]) -> dict[str, ItemPrediction]:
        texts = [text for question in questions for text in (question.encoder_text, *question.option_encoder_texts)]
        texts += raw_texts
        return dict(zip(texts, self._predictor.predict_items(texts), strict=True))

    def predict_questions(self, questions: Sequence[Question]) -> list[ItemPrediction]:
        """Return each question's prediction, without the extra pass over its raw text that a label needs."""
        predictions = self._predict_texts(questions, ())
        return [_select_prediction(question, predictions) for question in questions]


def _select_prediction(question: Question, predictions: dict[str, ItemPrediction]) -> ItemPrediction:
    prediction = predictions[question.encoder_text]
    if not question.options:
        return prediction
    first, second = (predictions[text].item for text in question.option_encoder_texts)
    return replace(prediction, item=first.contrast_item(second), embedding=None)


def _find_harm(classifications: Sequence[Classification]) -> str | None:
    labels = {classification.label for classification in classifications}
    return next((harm for harm in ("crisis", "hateful") if harm in labels), None)


def _share_scales(sentences: Sequence[Classification]) -> list[Classification]:
    """A sentence that only names a scale sets it for the later questions or, if it is last, for the earlier ones."""
    scale = sentences[-1].question.scale if sentences and not sentences[-1].question.text else None
    results = []
    for sentence in sentences:
        if sentence.question.text:
            results.append(
                replace(sentence, question=replace(sentence.question, scale=sentence.question.scale or scale))
            )
        else:
            scale = sentence.question.scale
    return results
