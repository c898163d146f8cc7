"""Four-letter types, such as INTJ. Each letter approximates one pole of one trait; none maps to neuroticism."""

import re
from typing import NamedTuple

from persona_engine.errors import PersonaError
from persona_engine.persona import LEVELS, Persona


class Axis(NamedTuple):
    trait: str
    low_letter: str
    high_letter: str
    low_score: int
    average: float  # of real respondents; either-or items change sides there
    high_score: int


AXES = (
    Axis("extraversion", "I", "E", 6, 20.1, 34),
    Axis("openness", "S", "N", 14, 29.1, 39),
    Axis("agreeableness", "T", "F", 14, 28.4, 39),
    Axis("conscientiousness", "P", "J", 12, 23.5, 35),
)
# Some tests add -A for assertive or -T for turbulent.
_NEUROTICISM = {None: LEVELS["medium"], "A": LEVELS["low"], "T": LEVELS["high"]}
_TYPE = re.compile(r"([IE][SN][TF][PJ])(?: ?[-–—]? ?([AT]))?")


def traits_of(four_letters: str) -> dict[str, int]:
    """Return all five scores. Neuroticism is medium, unless the type ends in -A (low) or -T (high)."""
    match = _TYPE.fullmatch(four_letters.strip().upper())
    if not match:
        raise PersonaError(
            f"{four_letters[:20]!r} is not a four-letter type. "
            "Give E or I, then N or S, then F or T, then J or P, such as INTJ."
        )
    scores = {axis.trait: axis.high_score if axis.high_letter in match[1] else axis.low_score for axis in AXES}
    return scores | {"neuroticism": _NEUROTICISM[match[2]]}


def nearest_type(persona: Persona) -> str:
    """Return the type whose letters match the persona's side of each trait's population mean."""
    return "".join(
        axis.high_letter if getattr(persona, axis.trait) > axis.average else axis.low_letter for axis in AXES
    )
