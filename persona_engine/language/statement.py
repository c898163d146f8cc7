"""Converts equivalent forms of a question to one canonical first-person statement."""

import re
from dataclasses import dataclass

from persona_engine.language.choices.choice import find_choice
from persona_engine.language.framing import strip_framing
from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.first_person import to_first_person
from persona_engine.language.grammar.negation import negate_statement
from persona_engine.language.grammar.words import AUXILIARIES, get_word, is_plain_text

# Choices among three or more options, which `find_choice` does not match.
_OPEN_CHOICE = re.compile(r"(?:would you rather|(?:do|would) you prefer|are you more) .* or (?!not\b)", re.IGNORECASE)


@dataclass(frozen=True)
class Statement:
    """A first-person declarative with the question's polarity, expanded contractions and no final punctuation."""

    text: str


def restate_question(text: str) -> Statement | None:
    """Return the statement for `text`, which must be the output of `strip_framing`.

    Returns None for commands, either-or questions, open questions and ambiguous input.
    """
    if _OPEN_CHOICE.match(text) or find_choice(text):
        return None
    rewritten = to_first_person(text)
    return Statement(rewritten) if rewritten else None


def negate_question(text: str) -> str | None:
    """Return the negation of the item or question `text` in the first person, or None if no rule is reliable."""
    statement = restate_question(strip_framing(text))
    return negate_statement(statement.text) if statement else None


_MAX_WORDS = 24
_COMMA_SPLICE = re.compile(r"(?:,| -) (?:I|it|they|people) ")


def is_repeatable(statement: str) -> bool:
    """Return whether a reply can embed `statement`: it must be one well-formed sentence with no markup."""
    words = statement.split()
    if not 1 < len(words) <= _MAX_WORDS or not is_plain_text(statement):
        return False
    if any(word.endswith((".", "!", "?", ";", ":")) for word in words) or statement.count('"') % 2:
        return False
    if get_word(words, 0) != "i":
        return True
    if _COMMA_SPLICE.search(statement):
        return False
    verb = get_word(words, lexicon.skip_adverbs(words, 1))
    return verb in AUXILIARIES - {"is", "are", "has", "does"} or lexicon.is_base_verb(verb) or lexicon.is_past(verb)
