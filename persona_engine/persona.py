"""A persona: a name and five Big Five scores."""

from collections.abc import Iterable
from dataclasses import dataclass
from numbers import Integral
from operator import attrgetter

from persona_engine.errors import PersonaError

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")
TRAIT_LETTERS = "OCEAN"
MAX_SCORE = 40
# The IPIP-NEO's, in its order: six for each of TRAITS.
FACETS = (
    *("imagination", "artistic_interests", "emotionality", "adventurousness", "intellect", "liberalism"),
    *("self_efficacy", "orderliness", "dutifulness", "achievement_striving", "self_discipline", "cautiousness"),
    *("friendliness", "gregariousness", "assertiveness", "activity_level", "excitement_seeking", "cheerfulness"),
    *("trust", "morality", "altruism", "cooperation", "modesty", "sympathy"),
    *("anxiety", "anger", "depression", "self_consciousness", "immoderation", "vulnerability"),
)
LEVELS = {"very low": 0, "low": 10, "medium": 20, "high": 30, "very high": 40}


@dataclass(frozen=True, kw_only=True)
class Persona:
    """Scores are whole numbers on the IPIP-50's own scale, 0 to 40. High neuroticism is anxious."""

    name: str
    openness: int
    conscientiousness: int
    extraversion: int
    agreeableness: int
    neuroticism: int
    description: str = ""
    default: bool = False
    public: bool = True

    def __post_init__(self) -> None:
        for trait, score in zip(TRAITS, self.scores, strict=True):
            if isinstance(score, bool) or not isinstance(score, Integral) or not 0 <= score <= MAX_SCORE:
                raise PersonaError(f"{self.name}'s {trait} is {score!r}. Give a whole number from 0 to {MAX_SCORE}.")
        # Lets `pack_scores` read one attribute for each persona instead of five. Strings join faster than bytes.
        object.__setattr__(self, "_packed", bytes(self.scores).decode())

    @property
    def scores(self) -> tuple[int, ...]:
        """The five scores, in the order of `TRAITS`."""
        return (self.openness, self.conscientiousness, self.extraversion, self.agreeableness, self.neuroticism)


# Used when the persona is irrelevant or none is available: a crisis must get its reply even then.
FALLBACK_PERSONA = Persona(name="", **dict.fromkeys(TRAITS, MAX_SCORE // 2))  # type: ignore[arg-type]


def pack_scores(personas: Iterable[Persona]) -> bytes:
    return "".join(map(attrgetter("_packed"), personas)).encode()


def get_level(score: int) -> str:
    """Return the named level nearest to `score`."""
    return min(LEVELS, key=lambda level: (abs(LEVELS[level] - score), abs(LEVELS[level] - MAX_SCORE // 2)))
