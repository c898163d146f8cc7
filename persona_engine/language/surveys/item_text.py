"""Parses an item's text: its number, its reverse-key mark and its poles."""

import re

from persona_engine.language.choices.choice import find_choice
from persona_engine.language.choices.option import build_option
from persona_engine.language.framing import strip_framing
from persona_engine.language.statement import restate_question

ITEM_NUMBER = re.compile(r"[(\[]?(?:q|item |question |#)?(\d{1,4})(?:[.):\]]+ ?(?!\d)| [-–—] | (?=(?-i:[A-Z])))", re.I)
_BULLET = re.compile(r"[-–—*•·] ")
SENTENCE_PATTERN = re.compile(r"^I\b|[.?!]['\"”’)]?$| \| ")
REVERSE_MARK = re.compile(r" ?[(\[](?:r|rev|reversed?)[)\]](?=\.?$)", re.IGNORECASE)
_PERSONAL_SUBJECT = re.compile(r"(?:I|[Mm]y|[Yy]ou|[Yy]our)\b")


def strip_item_number(line: str) -> str:
    marker = ITEM_NUMBER.match(line) or _BULLET.match(line)
    return line[marker.end() :].lstrip() if marker else line


def find_poles(text: str) -> tuple[str, str] | None:
    options = find_choice(strip_framing(text)) if re.search(r" (?:or|vs\.?|versus) ", text, re.IGNORECASE) else None
    return (options[0].text, options[1].text) if options else None


def build_pole_statements(stem: str, poles: tuple[str, str]) -> list[str]:
    """Return a first-person statement for each of `poles`."""
    options = find_choice(strip_framing(stem))
    if options and tuple(option.text for option in options) == poles:
        return [option.statement for option in options]
    return [_build_pole_statement(stem, pole) for pole in poles]


def _build_pole_statement(stem: str, pole: str) -> str:
    """Return the statement for `pole`, prefixed with `stem` if that is incomplete, as "At a party, I..." is."""
    prefix = stem.rstrip(" .…:_")
    is_complete_sentence = stem.endswith("?") or (stem.endswith(".") and not stem.endswith(".."))
    if (
        prefix
        and not is_complete_sentence
        and not _PERSONAL_SUBJECT.match(pole)
        and re.search(r"\b(?:I|[Mm]y|[Yy]our?)\b", prefix)
    ):
        return f"{prefix} {pole[0].lower()}{pole[1:]}"
    is_statement = _PERSONAL_SUBJECT.match(pole) or restate_question(strip_framing(pole))
    return pole if is_statement else build_option(None, pole.rstrip(".").split()).statement
