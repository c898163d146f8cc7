"""Parses and orders response labels: "Strongly agree", "Very accurate", "Not much like me"."""

import re
from collections.abc import Collection
from typing import NamedTuple

_STRENGTHS = {
    **dict.fromkeys(("slightly", "somewhat", "a little", "a bit", "mildly", "partly", "rather", "tend to"), 1),
    **dict.fromkeys(("", "moderately", "mostly", "fairly"), 2),
    **dict.fromkeys(("strongly", "very", "very much", "completely", "totally", "extremely", "definitely"), 3),
}
_POLES_BY_FAMILY = {
    "agree": ("agree", "disagree"),
    "accurate": ("accurate", "inaccurate"),
    "like me": ("like me", "unlike me"),
    "characteristic": ("characteristic", "uncharacteristic"),
    "true": ("true", "false"),
    "untrue": ("true", "untrue"),
    "yes": ("yes", "no"),
}
_NEUTRAL_LABEL = re.compile(r"neither(?: .*)?|neutral(?: .*)?|undecided|unsure|not sure|uncertain|maybe|in between")
# Unipolar scales, which have no neutral point.
_UNIPOLAR_SCALES = (
    ("never", "rarely", "sometimes", "often", "always"),
    ("never", "rarely", "sometimes", "often", "very often"),
    ("never", "seldom", "sometimes", "often", "always"),
    ("never", "sometimes", "about half the time", "most of the time", "always"),
    ("not at all", "a little", "moderately", "quite a bit", "extremely"),
    ("not at all like me", "not much like me", "somewhat like me", "mostly like me", "very much like me"),
    ("not like me at all", "not much like me", "somewhat like me", "mostly like me", "very much like me"),
    ("not like me at all", "not like me", "a little like me", "somewhat like me", "like me", "very much like me"),
    (
        "does not describe me",
        *(f"describes me {degree} well" for degree in ("slightly", "moderately", "very", "extremely")),
    ),
)
_STRENGTH_SETS = (
    (2,),
    (1, 2),
    (2, 3),
    (1, 3),
    (1, 2, 3),
)  # the possible sets of strengths on each side of a bipolar scale
_MISSING_VALUES = {"", "na", "n a", "nan", "null", "skipped", "not applicable", "don t know", "prefer not to say"}


class Grade(NamedTuple):
    family: str
    degree: str
    strength: int  # -3 to 3


_GRADES = {
    label.strip(): Grade(poles[0], degree, sign * strength)
    for poles in _POLES_BY_FAMILY.values()
    for pole, sign in zip(poles, (1, -1), strict=True)
    for degree, strength in _STRENGTHS.items()
    for label in (f"{degree} {pole}", f"{pole} {degree}")
}


def normalize_label(label: str) -> str:
    return " ".join(re.findall(r"\w+", label.casefold())).removesuffix(" of me")


def is_blank(cell: str) -> bool:
    return normalize_label(cell) in _MISSING_VALUES


def get_grade(label: str) -> Grade | None:
    return Grade("", "", 0) if _NEUTRAL_LABEL.fullmatch(label) else _GRADES.get(label)


def get_label_family(label: str) -> str | None:
    """Return the scale family of `label`: "" for a neutral label, which any family can have, and None if unknown."""
    if "like me" not in label and any(label in scale for scale in _UNIPOLAR_SCALES):
        return "unipolar"
    if grade := get_grade(label):
        return grade.family
    return "like me" if any(label in scale for scale in _UNIPOLAR_SCALES) else None


def rank_labels(
    labels: Collection[str], points: int | None, default_points: int | None
) -> tuple[dict[str, int], int] | None:
    """Return each label's 1-based rank and the number of points, or None if `labels` do not identify one scale.

    One label is not sufficient: "Agree" is the highest point of one five-point scale and the second highest of another.
    """
    scales = [scale for scale in _list_candidate_scales(labels) if points in (None, scale.points)]
    for candidates in (
        [scale for scale in scales if scale.is_unambiguous],
        [scale for scale in scales if scale.points == default_points],
        scales,
    ):
        if candidates and all(
            (scale.ranks, scale.points) == (candidates[0].ranks, candidates[0].points) for scale in candidates
        ):
            return candidates[0].ranks, candidates[0].points
    return None


class _CandidateScale(NamedTuple):
    ranks: dict[str, int]
    points: int
    is_unambiguous: bool  # the observed labels exclude every longer scale


def _list_candidate_scales(labels: Collection[str]) -> list[_CandidateScale]:
    scales = [
        _CandidateScale({label: scale.index(label) + 1 for label in labels}, len(scale), len(labels) == len(scale))
        for scale in _UNIPOLAR_SCALES
        if set(labels) <= set(scale)
    ]
    grades = {label: grade for label in labels if (grade := get_grade(label))}
    signed_strengths = {grade.strength for grade in grades.values()}
    is_mixed = len({grade.family for grade in grades.values()} - {""}) > 1
    has_ties = len({(grade.degree, grade.strength) for grade in grades.values()}) > len(signed_strengths)
    if len(grades) < len(labels) or is_mixed or has_ties:
        return scales
    used_strengths = {abs(signed_strength) for signed_strength in signed_strengths} - {0}
    is_binary = used_strengths == {2} and all(grade.family in ("", "yes", "true") for grade in grades.values())
    # "moderately" is never an endpoint
    needs_strongest = any(abs(grade.strength) == 2 and grade.degree for grade in grades.values())
    for strengths in _STRENGTH_SETS:
        for midpoint in [[0]] if 0 in signed_strengths else [[0], []]:
            order = [*(-strength for strength in reversed(strengths)), *midpoint, *strengths]
            if used_strengths <= set(strengths) and (3 in strengths or not needs_strongest):
                is_complete = used_strengths == set(strengths) and bool(midpoint) == (0 in signed_strengths)
                ranks = {label: order.index(grade.strength) + 1 for label, grade in grades.items()}
                scales.append(
                    _CandidateScale(
                        ranks, len(order), is_complete and (is_binary or (len(order) >= 5 and 0 in signed_strengths))
                    )
                )
    return scales
