"""Rewrites a question or statement about the persona as a first-person declarative."""

import re

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.contractions import expand_contractions
from persona_engine.language.grammar.fragments import add_subject, is_command
from persona_engine.language.grammar.pronouns import from_third_person, swap_speakers
from persona_engine.language.grammar.word_order import convert_how_question, reverse_inversion
from persona_engine.language.grammar.words import (
    AUXILIARIES,
    FIRST_PERSON,
    MODALS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SECOND_PERSON,
    SUBORDINATORS,
    build_word_set,
    capitalize_first,
    contains_any,
    get_word,
    normalize_word,
)

_INTRODUCTORY_WORDS = SUBORDINATORS | PREPOSITIONS | build_word_set("even given compared overall most deep")
_CONJECTURE = re.compile(r"I (?:think|bet|guess|suppose|reckon|assume|feel like|would say|hear) (?:that )?(?=your?\b)")
_OR_NOT = re.compile(r",? or (?:not(?: really| so much)?|no|what|something)$")
_ATTITUDE = re.compile(
    r"^(?:how do you feel about|what do you think (?:of|about)) (?!(?:me|it|that|this|when|how|what)\b)", re.IGNORECASE
)
_HEDGE = re.compile(r"I (?:think|would say|reckon) (?:that )?(?=I \w+ )")
_SELF_VIEW = re.compile(
    r"I (?:would )?(?:(?:see|describe|regard|view|think of) myself as(?: being)?|(?:consider|call) myself"
    r"(?: to be| as)?) (?!.* (?:when|if) )"
)
SOMEONE_WHO = r"(?:someone|somebody|a person|(?:the|a) (?:kind|type|sort)(?: of (?:a )?\w+)?) (?:who|that) "
_I_AM_SOMEONE = re.compile(f"I am {SOMEONE_WHO}")
_EMBEDDED_QUESTION = re.compile(
    r"(?:\b(?:and|or|but|so)|[,;:.]) (?:(?:how|why|what) )?(?:are|do|would|can|have) (?:not )?you\b"
    r"|\bor (?:is|does|do|are) (?:it|that|they|your)\b"
)


def to_first_person(text: str) -> str | None:
    """Return `text` in the first person, with contractions expanded and no final punctuation.

    Returns None if no rule applies unambiguously.
    """
    core = text.rstrip(" .!?…,;:")
    is_question = "?" in text[len(core) :]
    if core.endswith(('."', '?"')):
        core = core[:-2] + '"'
    core = _OR_NOT.sub("", " ".join(expand_contractions(core).split()))
    core = _ATTITUDE.sub("do you like ", core)
    if conjecture := _CONJECTURE.match(core):
        core = core[conjecture.end() :]
    words = core.split()
    if not words or "?" in core:
        return None
    if (
        words[0][1:] == words[0][1:].lower()
        and normalize_word(words[0]) != "i"
        and lexicon.is_common(normalize_word(words[0]))
    ):
        words[0] = words[0].lower()
    introduction, main_clause = split_introductory_phrase(words)
    clause = _to_declarative(main_clause, is_question)
    if clause is None or _EMBEDDED_QUESTION.search(" ".join(clause)):
        return None
    if _is_about_addressee(introduction, clause):
        introduction, clause = swap_speakers(introduction), swap_speakers(clause)
    if not contains_any(introduction + clause, FIRST_PERSON):
        return None
    return capitalize_first(" ".join([*introduction, _strip_preamble(" ".join(clause))]))


def split_introductory_phrase(words: list[str]) -> tuple[list[str], list[str]]:
    """Split `words` into the introductory phrase and the main clause, as in "At parties, do you dance"."""
    first = get_word(words, 0)
    if lexicon.is_adverb(first) and words[0].endswith(","):
        return words[:1], words[1:]
    if first not in _INTRODUCTORY_WORDS or (first == "when" and get_word(words, 1) in AUXILIARIES):
        return [], words
    for index in range(2, len(words)):
        is_inverted = get_word(words, index) in AUXILIARIES and get_word(words, index + 1) == "you"
        if (
            words[index - 1].endswith(",")
            or is_inverted
            or (get_word(words, index) == "how" and "you" in words[index:])
        ):
            return [*words[: index - 1], words[index - 1].rstrip(",") + ","], words[index:]
    return [], words


def _to_declarative(words: list[str], is_question: bool) -> list[str] | None:
    first = get_word(words, 0)
    if first in ("i", "you"):
        return _parse_pronoun_clause(words, is_question)
    if first == "how":
        return convert_how_question(words) if contains_any(words, SECOND_PERSON) or get_word(words, 2) == "am" else None
    if first in QUESTION_WORDS and not (first == "when" and "I" in words[2:] and get_word(words, 1) not in AUXILIARIES):
        return None
    if first in AUXILIARIES:
        subject = get_word(words, 2 if get_word(words, 1) == "not" else 1)
        if subject == "you" and first in MODALS and _is_request(words[2:]):
            return None
        # "Am I shy?" can be an item, but "should I call her?" is about the user.
        if subject == "i" and first not in ("am", "do"):
            return None
        if subject in ("you", "i") or (
            contains_any(words, SECOND_PERSON) and (is_question or first not in ("am", "have"))
        ):
            return reverse_inversion(words)
    if completed := add_subject(words, is_question):
        return completed
    return words if _has_other_subject(words) else None


def _parse_pronoun_clause(words: list[str], is_question: bool) -> list[str] | None:
    index = lexicon.skip_adverbs(words, 1)
    following = get_word(words, index)
    if not following:
        return None
    if get_word(words, 0) == "i":
        return ["I", *words[1:]]
    # Informal questions omit the auxiliary: "you shy?", "you a morning person?", "you ever get bored?".
    if following in ("a", "an") or (
        lexicon.is_adjective(following) and (len(words) == index + 1 or not lexicon.get_infinitive(following))
    ):
        return reverse_inversion(["are", *words]) if is_question else None
    if get_word(words, 1) == "ever":
        return reverse_inversion(["have" if lexicon.is_past(following) else "do", *words])
    return words if following in AUXILIARIES or lexicon.get_infinitive(following) else None


def _is_request(predicate: list[str]) -> bool:
    """Return whether `predicate` is a request ("can you set an alarm"), unlike "can you be rude"."""
    verb = get_word(predicate, 0)
    return contains_any(predicate, build_word_set("me my")) or (verb not in ("", "be") and is_command(predicate))


def _has_other_subject(words: list[str]) -> bool:
    """Return whether `words` is a sentence with a noun subject, such as "noise bothers me" or "your desk is tidy"."""
    first = get_word(words, 0)
    if not words or first in AUXILIARIES or is_command(words):
        return False
    if lexicon.is_base_verb(first) and not (
        lexicon.is_third_person(get_word(words, 1)) or get_word(words, 1) in AUXILIARIES
    ):
        return False
    for index in range(1, len(words)):
        word, previous_word = get_word(words, index), get_word(words, index - 1)
        if word in QUESTION_WORDS:
            return False
        is_agreeing_verb = lexicon.is_base_verb(word) and (
            previous_word in ("i", "you") or lexicon.is_adverb(previous_word) or lexicon.is_plural(previous_word)
        )
        if word in AUXILIARIES or is_agreeing_verb or (lexicon.is_third_person(word) and index < len(words) - 1):
            return not (word in AUXILIARIES and get_word(words, index + 1) in ("i", "you"))
    return False


def _is_about_addressee(introduction: list[str], clause: list[str]) -> bool:
    """Return whether the first personal pronoun is second person, so that "I say what you think" keeps its "I"."""
    for word in map(normalize_word, clause + introduction):
        if word in SECOND_PERSON or word in FIRST_PERSON:
            return word in SECOND_PERSON
    return False


def _strip_preamble(text: str) -> str:
    """Remove a hedge or self-description prefix: "I see myself as someone who is calm" becomes "I am calm"."""
    if match := _HEDGE.match(text):
        text = text[match.end() :]
    if match := _SELF_VIEW.match(text):
        text = "I am " + text[match.end() :]
    if match := _I_AM_SOMEONE.match(text):
        predicate = text[match.end() :].split()
        verb = get_word(predicate, lexicon.skip_adverbs(predicate))
        if verb in AUXILIARIES or lexicon.is_third_person(verb):
            return " ".join(["I", *from_third_person(predicate)])
    return text
