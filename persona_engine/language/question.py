"""Parses a question into its scale, its options and the statement that the encoder receives."""

import re
from dataclasses import dataclass
from typing import Self

from persona_engine.language.choices.choice import find_choice
from persona_engine.language.choices.option import Option
from persona_engine.language.framing import strip_framing
from persona_engine.language.scales.scale import Scale, find_scale
from persona_engine.language.sentence_form import SentenceForm, detect_form
from persona_engine.language.spelling import WORD_PATTERN, SpellingCorrector
from persona_engine.language.statement import Statement, restate_question

_GENERIC_QUESTION_WORDS = frozenset(
    ["are", "do", "does", "don't", "i'm", "how", "much", "you", "you're", "your", "yourself"]
)
_SPACED_LETTERS = re.compile(r"\b(?!a )(?:[a-z] ){3,}[a-z]\b", re.IGNORECASE)  # a leading "a" is the article


@dataclass(frozen=True)
class Question:
    raw_text: str
    text: str  # spelling-corrected, without the scale and the framing
    scale: Scale | None
    options: tuple[Option, Option] | None
    statement: Statement | None

    @classmethod
    def from_text(cls, raw_text: str, speller: SpellingCorrector) -> Self:
        scale, rest = find_scale(raw_text)
        unframed = strip_framing(rest)
        text = speller.correct_text(unframed)
        if text != unframed:  # a typo can prevent a framing pattern from matching
            text = strip_framing(text)
        options = find_choice(text)
        return cls(raw_text, text, scale, options, None if options else restate_question(text))

    @property
    def encoder_text(self) -> str:
        """The encoder's input. Equivalent forms of a question share it, and therefore get the same rating."""
        return to_encoder_text(self.statement.text if self.statement else self.text)

    @property
    def has_dropped_words(self) -> bool:
        """Whether `encoder_text` lacks a word of `raw_text`, such as a typo, a form of address or a scale label."""
        return not set(WORD_PATTERN.findall(self.raw_text.lower())) <= _GENERIC_QUESTION_WORDS.union(
            WORD_PATTERN.findall(self.encoder_text)
        )

    @property
    def raw_encoder_text(self) -> str | None:
        """The text as typed, with "s p a c e d" letters joined. None if `encoder_text` has all of its words."""
        joined = _SPACED_LETTERS.sub(lambda match: match[0].replace(" ", ""), self.raw_text)
        return to_encoder_text(joined) if self.has_dropped_words or joined != self.raw_text else None

    @property
    def form(self) -> SentenceForm:
        return detect_form(self.text) if self.statement else SentenceForm.VERBATIM

    @property
    def option_encoder_texts(self) -> list[str]:
        return [to_encoder_text(option.statement) for option in self.options or ()]


def to_encoder_text(text: str) -> str:
    # The tokenizer rejects unpaired surrogates.
    return text.lower().rstrip(".?! ").encode(errors="replace").decode()
