"""Parses a typed answer to an item of the short test."""

from collections.abc import Sequence

from persona_engine.language.normalization import normalize_text

_STRONG_ADVERBS = ("strongly", "completely", "totally", "fully", "definitely")
_MILD_ADVERBS = ("slightly", "somewhat", "partly", "mildly", "kind of", "a bit", "a little")


def _combine_adverbs(adverbs: Sequence[str], verb: str) -> list[str]:
    return [phrase for adverb in adverbs for phrase in (f"{adverb} {verb}", f"{verb} {adverb}")]


_PHRASES_BY_VALUE = {
    1: ["one", "disagree", *_combine_adverbs(_STRONG_ADVERBS, "disagree")],
    2: ["two", *_combine_adverbs(_MILD_ADVERBS, "disagree")],
    3: ["three", "neutral", "neither", "neither agree nor disagree", "in between", "not sure", "unsure"],
    4: ["four", *_combine_adverbs(_MILD_ADVERBS, "agree")],
    5: ["five", "agree", *_combine_adverbs(_STRONG_ADVERBS, "agree")],
}
_VALUE_BY_TEXT = {
    text: value
    for value, phrases in _PHRASES_BY_VALUE.items()
    for phrase in phrases
    for text in (str(value), phrase, f"{value} {phrase}")
}


def parse_typed_answer(text: str) -> int | None:
    """Return 1 to 5 if the whole of `text` is an answer, such as "4", "I slightly agree" or "4: slightly agree"."""
    return None if text.lstrip().startswith("-") else _VALUE_BY_TEXT.get(normalize_text(text))
