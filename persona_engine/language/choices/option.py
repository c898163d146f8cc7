"""Builds one option of an either-or question: its text for the encoder and for the reply."""

import re
from dataclasses import dataclass

from persona_engine.language.choices.alternatives import is_verb_phrase
from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.pronouns import swap_speakers
from persona_engine.language.grammar.words import ARTICLES, DEGREE_WORDS, get_word

# The start of an either-or question. The named group that matches determines the type of the options.
STEM = re.compile(
    r"(?:(?:which|what)(?: one)? (?P<which>(?:is|sounds|feels|describes|suits|fits|appeals|matters)\b[^:,?]{0,40})[:,?]"
    r"|(?:pick|choose)(?: one)?:|(?:(?:which|what)(?: one)? )?(?:"
    r"(?P<rather>would you (?:rather|sooner))(?: do(?=[:,?])| (?P<be>be|have)(?=[:,?]))?"
    r"|(?P<prefer>(?:do|would) you (?:(?:usually|generally) )?"
    r"(?:prefer|choose|pick|(?:like|enjoy) (?:more|better|most)))"
    r"|(?P<are>are you|you are|(?:do|would) you (?:see|consider|call|describe) yourself(?: as| to be)?"
    r"|do you think you are)(?: usually| generally| mostly)?(?P<more> more(?: of)?)?"
    r"|(?P<do>do you|would you)(?: usually| generally| mostly| normally| tend to)?"
    r")[:,?]?) ",
    re.IGNORECASE,
)
_PERSON = re.compile(r"(?:[oai]vert|[ae]list|mist|\b(?:person|night owl|early bird|leader|follower|thinker|doer))$")


@dataclass(frozen=True)
class Option:
    text: str  # as the user wrote it: "go to a party"
    statement: str  # for the encoder: "I like to go to a party"
    preference: str  # for the reply: "I would rather go to a party"


def build_option(stem: re.Match[str] | None, words: list[str]) -> Option:
    if stem and stem["be"]:
        words = [stem["be"], *words]
    text, phrase = " ".join(words), _convert_to_first_person(words)
    if stem and stem["rather"]:
        phrase = phrase.removeprefix("to ")
        return Option(text, f"I like to {phrase}", f"I would rather {phrase}")
    if stem and stem["prefer"]:
        return build_preference_option(words)
    if stem and stem["do"]:
        if stem["do"].lower().startswith("would"):
            return Option(text, f"I would {phrase}", f"I would {phrase}")
        return Option(text, f"I {phrase}", f"I tend to {phrase}")
    if is_person_noun(phrase) and get_word(words, 0) not in ARTICLES:
        phrase = f"{'an' if phrase[0].lower() in 'aeiou' else 'a'} {phrase}"
    if phrase.startswith(("a ", "an ")) and ((stem and stem["are"]) or is_person_noun(phrase)):
        return Option(text, f"I am {phrase}", f"I am more of {phrase}")
    if (stem and stem["are"]) or (is_adjective_phrase(words) and not lexicon.is_noun(get_word(words, len(words) - 1))):
        return Option(text, f"I am {phrase}", f"I am {phrase}")
    if is_adjective_phrase(words[-1:]) and len(words) == 1:
        return Option(text, f"I am {phrase}", f'I would go with "{phrase}"')
    if len(words) > 1 and lexicon.is_base_verb(get_word(words, 0)) and is_verb_phrase(words, []):
        return Option(text, f"I like to {phrase}", f'I would go with "{phrase}"')
    if get_word(words, 0) == "i":
        return Option(text, text, text)
    return Option(text, f"I like {phrase}", f"I would go with {phrase}")


def build_preference_option(words: list[str], verb: str = "like") -> Option:
    phrase = _convert_to_first_person(words)
    preference = f"I {verb} {phrase} more" if verb in ("value", "trust") else f"I prefer {phrase}"
    return Option(" ".join(words).removeprefix("to "), f"I {verb} {phrase}", preference)


def _convert_to_first_person(words: list[str]) -> str:
    first = words[0].lower() if words[0].istitle() and lexicon.is_common(get_word(words, 0)) else words[0]
    # The temporary "to" prevents an initial "you" from being parsed as a subject.
    return " ".join(swap_speakers(["to", first, *words[1:]])[1:])


def is_person_noun(text: str) -> bool:
    return bool(_PERSON.search(text))


def is_adjective_phrase(words: list[str]) -> bool:
    return lexicon.is_adjectival(get_word(words, 1 if get_word(words, 0) in DEGREE_WORDS else 0))
