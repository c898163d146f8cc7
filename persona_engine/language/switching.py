"""Parses a typed request to switch persona. NLU cannot extract the name, since the set of names changes at runtime."""

import re
from collections.abc import Callable
from dataclasses import dataclass

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.words import build_word_set
from persona_engine.language.requests import FILLER
from persona_engine.persona import Persona

_SWITCH = re.compile(
    rf"(?:{FILLER}\W+){{0,4}}"
    r"(?:(?:(?:can|could|may) (?:i|we|you|u)|let me|let['’]?s|(?:i want|i(?:['’]?d| would) like)(?: you)? to|i wanna) "
    r"(?:please )?)?"
    r"(?:(?P<switch>(?:switch|change|swap|go(?= back))(?: me| back| over| (?:the )?persona)? to)"
    r"|(?P<talk>(?:talk|speak|chat) (?:to|with))"
    r"|be|become|choose|pick|(?:act|answer) as|pretend to be) "
    r"(?:(?:the )?persona )?(?P<tail>.+)",
    re.IGNORECASE,
)
_NAME_END = re.compile(r"[.,;:!?]| (?=(?:and|please|(?:for )?now|instead|again)\b)|$", re.IGNORECASE)
_ONLY_FILLER = re.compile(rf"(?:\W*(?:{FILLER}|for now|instead|again)\b){{0,4}}\W*", re.IGNORECASE)
_SENTENCE_START = re.compile(r"(?:i|you|do|does|are|is|would|have|how|what) \S+ ", re.IGNORECASE)
_QUOTES = "\"'“”‘’ "
_MAX_NAME_CANDIDATES = 6
_MAX_NAME_WORDS = 3
_NOT_NAMES = build_word_set(
    "me you him her them myself yourself people children men women family staff "
    "anyone anybody everyone everybody someone somebody nobody"
)


@dataclass(frozen=True)
class SwitchRequest:
    name: str
    persona: Persona | None  # None if no persona has that name
    remainder: str = ""  # the text after the name, as in "Be Theo. Are you shy?"
    is_unambiguous: bool = True  # False if the name may be an ordinary word, as in "I want to be ded"


def parse_switch(text: str, find_persona: Callable[[str], Persona | None]) -> SwitchRequest | None:
    """Parse "switch to NAME" and its variants. A persona's name alone also counts, as a reply to the persona list."""
    text = " ".join(text.split())
    match = _SWITCH.fullmatch(text)
    if not match and _SENTENCE_START.match(text):  # avoids a database query for most questions
        return None
    tail = match["tail"] if match else text
    candidates = [(tail[: end.start()], tail[end.end() :]) for end in _NAME_END.finditer(tail)][:_MAX_NAME_CANDIDATES]
    # Try the longest name first, since a name may contain a period or "and".
    for name, remainder in reversed(candidates):
        remainder = "" if _ONLY_FILLER.fullmatch(remainder) else remainder.strip().removeprefix("and ")
        if (match or not remainder) and (persona := find_persona(name) or find_persona(name.strip(_QUOTES))):
            return SwitchRequest(persona.name, persona, remainder)
    name, remainder = candidates[0]
    name = name.strip(_QUOTES)
    if match and name and _ONLY_FILLER.fullmatch(remainder) and _is_plausible_name(name, match):
        is_unknown_word = " " not in name and name.isascii() and not lexicon.is_known(name.lower())
        return SwitchRequest(name, None, is_unambiguous=bool(match["switch"]) and is_unknown_word)
    return None


def _is_plausible_name(name: str, match: re.Match[str]) -> bool:
    """Distinguish "talk to bob" and "be Zork" from the questionnaire items "Talk to strangers" and "Be kind"."""
    words = name.split()
    if len(words) > _MAX_NAME_WORDS or _NOT_NAMES.intersection(word.lower() for word in words):
        return False
    if name.istitle() or len(words) > 1:
        return name.istitle()
    word = name.lower()
    return bool(match["switch"] or (match["talk"] and not word.endswith("s"))) or not lexicon.is_common(word)
