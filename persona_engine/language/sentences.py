"""Splits a message into its sentences."""

import re
from functools import cache
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from spacy.language import Language

_INTERNAL_TERMINATOR = re.compile(r"[.!?。！？][^\w.!?。！？]*\w")
# Boundaries that spaCy misses: it keeps "tidy?do" as one token, and parses the "I." of "so am I. Are you" as an
# initial.
_MISSED_BOUNDARY = re.compile(r"(?<=[a-z][?!])(?=[A-Za-z]+ )|(?<=[a-z]{2}\.)(?=I\b|(?:Are|Do) )|(?<= I\.) (?=[A-Z])")
# "Are you tidy and do you worry?" is two questions.
_JOINED_QUESTION = re.compile(
    r"(?<=\w)(?:,? and(?: also)?|, also|;) (?=(?:are|do|can|would|have) you \w)", re.IGNORECASE
)
_QUESTION_START = re.compile(r"\b(?:are|do|can|would|have) you\b", re.IGNORECASE)
_NUMBER = r"[(\[]?(?:q|item|question|no\.|#)? ?\d{1,3}[a-z]?[.):\]]+"
_ONLY_NUMBER = re.compile(rf"(?:[-*•] )?(?:{_NUMBER}|[a-h][.)])", re.IGNORECASE)
_OPENING_PUNCTUATION = "([{\"'“‘-*•#"


@cache
def _load_pipeline() -> "Language":
    import spacy  # imported lazily: it takes seconds, and most messages have one sentence

    pipeline = spacy.blank("en")
    pipeline.add_pipe("sentencizer")
    return pipeline


def split_sentences(message: str) -> list[str]:
    """Split `message` at sentence boundaries and line breaks, keeping an item number with its item."""
    # spaCy cannot hash unpaired surrogates.
    message = message.encode(errors="replace").decode()
    sentences: list[str] = []
    item_number = ""
    for line in message.splitlines():
        for segment in _split_line(" ".join(line.split())):
            if _ONLY_NUMBER.fullmatch(segment) and not item_number:
                item_number = segment
            else:
                sentences.append(f"{item_number} {segment}".strip())
                item_number = ""
    return [*sentences, item_number] if item_number else sentences


def _split_line(line: str) -> list[str]:
    segments = []
    for part in _MISSED_BOUNDARY.split(line):
        if not _INTERNAL_TERMINATOR.search(part):
            segments.append(part)
            continue
        starts = [_include_opening_punctuation(part, sentence.start_char) for sentence in _load_pipeline()(part).sents]
        segments += [part[start:end].strip() for start, end in zip([0, *starts[1:]], [*starts[1:], None], strict=True)]
    return [question for segment in segments if segment for question in _split_joined_questions(segment)]


def _split_joined_questions(sentence: str) -> list[str]:
    *leading_parts, last = _JOINED_QUESTION.split(sentence)
    return (
        [*(f"{part}?" for part in leading_parts), last]
        if all(map(_QUESTION_START.search, leading_parts))
        else [sentence]
    )


def _include_opening_punctuation(line: str, start: int) -> int:
    """Move `start` back over an opening quote or bracket, which spaCy assigns to the previous sentence."""
    word_start = line.rfind(" ", 0, start) + 1
    return word_start if not line[word_start:start].strip(_OPENING_PUNCTUATION) else start
