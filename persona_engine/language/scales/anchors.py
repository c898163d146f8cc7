"""Parses scale anchors: the labels of points, as in "1 = strongly agree" or "10 being the least"."""

import re
from dataclasses import dataclass

from persona_engine.language.grammar.words import FUNCTION_WORDS, build_word_set
from persona_engine.language.scales.ranges import NUMBER, QUESTION_START, Span, parse_number

_DISAGREEMENT_WORDS = build_word_set(
    "disagree disagreement least never not no low lowest inaccurate false untrue unlike unlikely rarely seldom "
    "little none hardly barely min minimum"
)
_AGREEMENT_WORDS = build_word_set(
    "agree agreement most always yes high highest best accurate true likely often lot much extremely completely "
    "totally absolutely definitely max maximum"
)
_NEUTRAL_WORDS = build_word_set("neutral neither sometimes unsure")
_POLE = (
    r"(?:(?:strongly|slightly|somewhat|very|completely|totally) )?"
    r"(?:disagree|agree|neutral|never|always|inaccurate|accurate|not at all|lowest|highest)(?: strongly)?\b"
)
_LABEL_END = rf"(?= ?[,;:.!?()\[\]/–—]| -|$| (?:and |to |through )?{NUMBER}| {QUESTION_START})"
_ANCHOR = re.compile(
    rf"(?<![\w.+])(?:(?:with|where|and|if|to|from) )?(?:"
    rf"(?P<point>{NUMBER})(?:(?P<link> ?= ?| (?:being|means|meaning|is|as|for|if) | ?\(|: | - )"
    rf"(?!{QUESTION_START})(?P<label>[\"']?[a-z][a-z'\"]*(?: [a-z'\"]+){{0,5}}?){_LABEL_END}\)?| (?P<pole>{_POLE}))"
    rf"|(?P<first_pole>{_POLE}) ?(?:= ?|\(|is )(?P<last_point>{NUMBER})\)?)",
    re.IGNORECASE,
)
_RANGE_BEFORE = re.compile(rf"(?:{NUMBER} ?(?:[-–—]|to|and) ?|out of )$", re.IGNORECASE)


@dataclass(frozen=True)
class Anchor:
    point: int
    words: tuple[str, ...]
    span: Span
    is_explicit: bool  # "10 being the most" always refers to a scale; "10 is a lot" is ambiguous

    @property
    def label(self) -> frozenset[str]:
        return frozenset(self.words)

    @property
    def sign(self) -> int:
        if self.label & _NEUTRAL_WORDS:
            return 0
        return -1 if self.label & _DISAGREEMENT_WORDS else 1 if self.label & _AGREEMENT_WORDS else 0


def find_anchors(text: str) -> list[Anchor]:
    anchors = []
    for match in _ANCHOR.finditer(text):
        link = (match["link"] or "").strip().lower()
        words = tuple(re.findall(r"[a-z]+", (match["label"] or match["pole"] or match["first_pole"]).lower()))
        point = match["point"] or match["last_point"]
        anchor = Anchor(parse_number(point), words, match.span(), is_explicit=link in ("=", "being"))
        # In "from 1 to 7: never late", the colon introduces the question.
        start = match.start("point")
        if link in (":", "-", "for", "if") and _RANGE_BEFORE.search(text, max(0, start - 20), start):
            continue
        # "No one is perfect" is not an anchor.
        is_numeral = point[-1].isdecimal() and link in ("is", "means", "(")
        if anchor.sign or anchor.is_explicit or is_numeral or anchor.label & _NEUTRAL_WORDS:
            anchors.append(anchor)
    return anchors


def compute_polarity(anchors: list[Anchor], midpoint: float, question: str) -> float:
    """Return a positive value if high points mean agreement, a negative one if low points do, and 0 if unknown."""
    question_words = set(re.findall(r"[a-z]+", question.lower())) - FUNCTION_WORDS - {"very"}
    polarity = 0.0
    for anchor in anchors:
        # With "1 = shy, 10 = bold", the endpoint whose label occurs in the question means agreement.
        sign = 2 if anchor.label & question_words and anchor.sign >= 0 else anchor.sign
        polarity += sign * (anchor.point - midpoint)
    return polarity


def get_endpoint_labels(anchors: list[Anchor]) -> tuple[str, str] | None:
    """Return the labels of the lowest and highest anchors, or None if there are fewer than two anchors."""
    by_point = sorted(anchors, key=lambda anchor: anchor.point)
    return (" ".join(by_point[0].words), " ".join(by_point[-1].words)) if len(anchors) > 1 else None
