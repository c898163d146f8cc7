"""Parses the trait and key cells of an item table."""

import re
from collections.abc import Sequence

from persona_engine.errors import PersonaError
from persona_engine.language.surveys.headings import normalize_heading
from persona_engine.persona import TRAIT_LETTERS, TRAITS

# Name -> (trait, polarity). The polarity is -1 if the name denotes the trait's low pole.
_TRAIT_BY_NAME = {
    **{trait: (trait, 1) for trait in TRAITS},
    **{letter: (trait, 1) for letter, trait in zip(TRAIT_LETTERS.lower(), TRAITS, strict=True)},
    **dict.fromkeys(
        ("opennesstoexperience", "openmindedness", "intellect", "imagination", "intellectimagination", "opn"),
        ("openness", 1),
    ),
    **dict.fromkeys(("con", "csn"), ("conscientiousness", 1)),
    **dict.fromkeys(("extroversion", "surgency", "ext"), ("extraversion", 1)),
    "introversion": ("extraversion", -1),
    "agr": ("agreeableness", 1),
    **dict.fromkeys(("negativeemotionality", "neu"), ("neuroticism", 1)),
    **dict.fromkeys(("emotionalstability", "stability", "es"), ("neuroticism", -1)),
}
_DASHES = str.maketrans("−–—", "---")
_SIGNED_TRAIT = re.compile(r"([+-]?) ?(.*?) ?(?:([+-])|\(([+r-])\))?")
_FORWARD_KEY = re.compile(r"\+|\+?1(?:[.,]0+)?|f|forward|plus|pos|positive(?:ly)?|normal|direct|regular")
_REVERSE_KEY = re.compile(r"-|-1(?:[.,]0+)?|r|rev|reversed?|minus|neg|negative(?:ly)?")
_YES = re.compile(r"1(?:[.,]0+)?|y|yes|true|x|r|reversed?")
_NO = re.compile(r"0(?:[.,]0+)?|n|no|false|")
_EMPTY_VALUES = ("", "na", "n/a", "none")


def parse_trait(cell: str) -> tuple[str | None, int, int | None]:
    """Return the trait, its polarity (-1 if `cell` names the low pole), and the key of a cell such as "E-"."""
    if cell.casefold() in (*_EMPTY_VALUES, "-"):
        return None, 1, None
    match = _SIGNED_TRAIT.fullmatch(cell[:100].casefold().translate(_DASHES))
    if not match or normalize_heading(match[2]) not in _TRAIT_BY_NAME:
        raise PersonaError(
            f"{cell[:40]!r} is not a Big Five trait. Write one of {', '.join(TRAITS)}, or its letter, or nothing."
        )
    return *_TRAIT_BY_NAME[normalize_heading(match[2])], parse_key(match[1] or match[3] or match[4] or "")


def parse_key(cell: str) -> int | None:
    word = re.sub(r"[ -]?(?:keyed|scored|coded)$", "", cell.casefold().translate(_DASHES).strip("()"))
    if word in _EMPTY_VALUES:
        return None
    if not (_FORWARD_KEY.fullmatch(word) or _REVERSE_KEY.fullmatch(word)):
        raise PersonaError(f"{cell[:40]!r} is not a key. Write + or 1, and for a reverse-keyed item -, -1 or R.")
    return 1 if _FORWARD_KEY.fullmatch(word) else -1


def parse_reverse_flag(cell: str) -> int:
    """Return the key for `cell`, a yes/no value that states whether the item is reverse-keyed."""
    if not (_YES.fullmatch(cell.casefold()) or _NO.fullmatch(cell.casefold())):
        raise PersonaError(f"{cell[:40]!r} is not a valid reverse-key flag. Write yes or no.")
    return -1 if _YES.fullmatch(cell.casefold()) else 1


def infer_default_key(keys: Sequence[int | None]) -> int | None:
    """Return the key of unmarked items: 1 if only reverse-keyed items are marked in `keys`, otherwise None."""
    return 1 if -1 in keys and 1 not in keys else None
