"""Expands and applies English contractions."""

import re

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.words import build_word_set, get_word

_CONTRACTION = re.compile(r"\b(?:(can)(?:'t| not\b(?! only))|([a-z]+)(n't|'m|'re|'ve|'ll|'d|'s))(?!\w)", re.IGNORECASE)
_SUFFIX_EXPANSIONS = {"n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "'d": "would", "'s": "is"}
_CONTRACTED_FORMS = {"I am": "I'm", "I would": "I'd", "it is": "it's", "cannot": "can't", "will not": "won't"}
_CONTRACTIBLE = re.compile(
    r"(?:^|(?<=, )|(?<=when )|(?<=if )|(?<=think )|(?<=because )|(?<=and )|(?<=but ))"
    r"(?:I am(?= \w)|(?:I would|it is)(?= (?!not\b)\w))"
    r"|\b(?:cannot|(?:do|does|did|is|are|was|were|would|could|should|will) not(?! only)|have not(?= been))\b"
)
_IS_CONTRACTION_STEMS = build_word_set("it that there what who he she how where")


def expand_contractions(text: str) -> str:
    return _CONTRACTION.sub(_expand_match, text)


def apply_contractions(text: str) -> str:
    """Contract auxiliaries in `text` where that is grammatical: "who I am" stays uncontracted."""
    return _CONTRACTIBLE.sub(lambda match: _CONTRACTED_FORMS.get(match[0]) or match[0].replace(" not", "n't"), text)


def _expand_match(match: re.Match[str]) -> str:
    if match[1]:
        return f"{match[1]}not"
    stem, suffix = match[2], match[3].lower()
    if (
        suffix not in _SUFFIX_EXPANSIONS
        or stem.lower() == "ai"
        or (suffix == "'s" and stem.lower() not in _IS_CONTRACTION_STEMS)
    ):
        return match[0]
    if suffix == "n't":
        return {"wo": "will", "sha": "shall"}.get(stem.lower(), stem) + " not"
    following = match.string[match.end() : match.end() + 40].split()
    verb = get_word(following, lexicon.skip_adverbs(following))
    if suffix == "'d" and (verb == "better" or lexicon.is_past(verb)):
        return f"{stem} had"
    if suffix == "'s" and verb in ("been", "got"):
        return f"{stem} has"
    return f"{stem} {_SUFFIX_EXPANSIONS[suffix]}"
