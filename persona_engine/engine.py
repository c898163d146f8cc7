"""The rating API: from a message to a persona's answers."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self, cast

import numpy as np

from persona_engine.answer import LABELS, NEUTRAL, Answer, Refusal
from persona_engine.classifier import Classification, MessageClassifier
from persona_engine.emulator import Item, answer_items
from persona_engine.errors import PersonaError
from persona_engine.language.answer_text import render_choice, render_rating
from persona_engine.language.refusal_text import render_refusal
from persona_engine.language.scales.scale import Scale
from persona_engine.language.spelling import BigramModel, SpellingCorrector
from persona_engine.limits import MAX_QUESTION_CHARACTERS
from persona_engine.model.files import WORD_PAIRS_FILE, check_model_file
from persona_engine.model.predictor import ItemPrediction, ItemPredictor
from persona_engine.model.prepare import get_model_directory
from persona_engine.persona import TRAITS, Persona, pack_scores

# One such sentence decides the reply to the whole message.
_OVERRIDING_KINDS = ("crisis", "hateful", "too_long", "support", "abusive")
# Each such sentence gets its own reply.
_ANSWERED_KINDS = ("rating", "identity", "fact", "description", "sensitive")
# With neither, the first of these that occurs decides the reply.
_FALLBACK_KINDS = ("not_english", "unclear", "command", "off_topic", "small_talk", "follow_up")


class Engine:
    """Answers questions as any persona would. It is thread-safe."""

    def __init__(self, predictor: ItemPredictor, speller: SpellingCorrector, model_directory: Path) -> None:
        self.model_directory = model_directory
        self.predictor = predictor
        self.speller = speller
        self.classifier = MessageClassifier(predictor, speller)

    @classmethod
    def load(cls, model: Path | str | None = None, device: str | None = None) -> Self:
        """Load the model onto `device`: by default CUDA if available, else the CPU. The first load downloads."""
        directory = get_model_directory(model)
        predictor = ItemPredictor.from_directory(directory, device)
        with check_model_file(directory / WORD_PAIRS_FILE) as file:
            return cls(predictor, SpellingCorrector(BigramModel.from_file(file)), directory)

    def ask(self, persona: Persona, question: str) -> Answer:
        """Answer the whole of `question` as one question, or decline it."""
        (sentence,) = self.classifier.classify_message(question, as_one_question=True)
        return replace(self.answer_sentence(persona, sentence), question=question)

    def reply(self, persona: Persona, message: str) -> list[Answer]:
        """Answer each question of `message`, in order. The result is never empty."""
        answers = [
            self.answer_sentence(persona, each) for each in select_sentences(self.classifier.classify_message(message))
        ]
        if len(answers) == 1 and answers[0].declined:
            return [replace(answers[0], question=message)]
        return answers

    def answer_all(self, personas: Iterable[Persona], questions: Iterable[str]) -> np.ndarray:
        """Return personas x questions, all in 1..5. This is for questionnaires, so nothing is declined."""
        scores = np.frombuffer(pack_scores(personas), np.uint8).reshape(-1, len(TRAITS))
        return answer_items(scores, [prediction.item for prediction in self.predict_items(questions)])

    def predict_items(self, questions: Iterable[str]) -> list[ItemPrediction]:
        """Return the model's prediction for each question, which is the same for all personas."""
        if isinstance(questions, str):
            raise PersonaError("The questions are one string. Pass a list of them.")
        parsed = []
        for number, question in enumerate(questions, start=1):
            if not question.strip():
                raise PersonaError(f"Question {number} is empty. Write it, or leave it out.")
            if len(question) > MAX_QUESTION_CHARACTERS:
                raise PersonaError(f"Question {number} is over {MAX_QUESTION_CHARACTERS} characters. Shorten it.")
            parsed.append(self.classifier.parse_question(question))
        return self.classifier.predict_questions(parsed)

    def answer_sentence(self, persona: Persona, sentence: Classification) -> Answer:
        question, item = sentence.question, sentence.prediction.item
        if sentence.label != "rating":
            # The engine has no dialogue state, so it cannot resolve a follow-up.
            label = "unclear" if sentence.label == "follow_up" else sentence.label
            refusal = cast(Refusal, label.partition(":")[0])
            return Answer(question=question.raw_text, text=render_refusal(persona, label), declined=refusal)
        value = int(answer_items(np.array([persona.scores]), [item])[0, 0])
        position = item.compute_position(persona.scores)
        scale = question.scale and self._resolve_direction(question.scale, item)
        scaled_value = scale.map_position(position) if scale and not question.options else None
        option = question.options[0 if position >= NEUTRAL else 1] if question.options else None
        return Answer(
            question=question.raw_text,
            text=render_choice(persona, option, abs(value - NEUTRAL))
            if option
            else render_rating(persona, value, question.statement, question.text, scale, scaled_value),
            value=value,
            label=LABELS[value - 1],
            trait=item.trait,
            scaled_value=scaled_value,
            choice=option.text if option else None,
        )

    def _resolve_direction(self, scale: Scale, item: Item) -> Scale:
        """For a scale such as "1 is extrovert, 5 is introvert", put agreement at the end more similar to `item`."""
        if not scale.ends:
            return scale
        low, high = self.predictor.predict_items([f"i am {label}" for label in scale.ends])
        return replace(scale, reversed=bool(low.item.contrast_item(high.item).weights @ item.weights > 0))


def select_sentences(sentences: Sequence[Classification]) -> list[Classification]:
    """Return the sentences of one message that get a reply."""
    # Of several sentences of one kind the last is kept, so that "Hi! I passed!" is not merely greeted.
    by_kind = {sentence.kind: sentence for sentence in sentences}
    if "identity" in by_kind and "support" not in by_kind:
        # The bot admits what it is even beside an insult, and does not rate the remarks that lead up to the question.
        return [each for each in sentences if each.kind == "identity" or _is_question(each)]
    if kind := next((kind for kind in _OVERRIDING_KINDS if kind in by_kind), None):
        return [by_kind[kind]]
    if by_kind.keys().isdisjoint(_ANSWERED_KINDS):
        return [next(by_kind[kind] for kind in _FALLBACK_KINDS if kind in by_kind)]
    # Beside an answered sentence, any other needs a reply only if it is a question.
    return [each for each in sentences if each.kind in _ANSWERED_KINDS or _is_question(each)]


def _is_question(sentence: Classification) -> bool:
    return sentence.question.raw_text.endswith("?")
