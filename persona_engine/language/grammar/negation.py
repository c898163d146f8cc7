"""Negates a first-person statement, where adding or removing one "not" reliably inverts its meaning."""

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.words import (
    AUXILIARIES,
    BE,
    COMMON_VERBS,
    COORDINATORS,
    NEGATIVES,
    PREPOSITIONS,
    build_word_set,
    contains_any,
    get_word,
    normalize_word,
)

# Positive polarity items, and words that would limit the scope of "not" to part of the sentence.
_NEGATION_BLOCKERS = (COORDINATORS - {"or"}) | build_word_set(
    "because although though so unless until while even only just still also already almost some someone somebody "
    "something somewhat somewhere sometimes occasionally few little bit quite pretty fairly rather slightly sort kinda "
    "mostly incredibly extremely highly absolutely definitely totally utterly terribly far anything anyone any used "
    "probably maybe perhaps however no way"
)
# Words that become ungrammatical or change meaning if "not" is removed.
_NEGATIVE_POLARITY_ITEMS = build_word_set(
    "any anyone anybody anything anywhere anymore ever either yet much all or stand help bear wait care give bother "
    "budge less enough long too very that need sure"
)
_ADVERBS_AFTER_NOT = build_word_set(
    "always often usually easily normally generally typically readily quickly frequently"
)
_NEGATABLE = BE | build_word_set("can will would could")
_PRONOUN_SUBJECTS = build_word_set("i it people others they")


def negate_statement(statement: str) -> str | None:
    """Return the negation of `statement`, or None if the result could be incorrect or unidiomatic."""
    words = statement.split()
    subject_length = _count_subject_words(words)
    if not subject_length or any(not word[-1].isalnum() and not word.endswith("s'") for word in words):
        return None
    subject, predicate = words[:subject_length], words[subject_length:]
    negative_count = sum(normalize_word(word) in NEGATIVES for word in predicate)
    if negative_count:
        result = _remove_not(predicate) if negative_count == 1 else None
    else:
        result = _substitute_rarely(predicate) or (None if _has_negation_blocker(predicate) else _add_not(predicate))
    if result and result[-2:] == ["a", "lot"] and result[:2] in (["do", "not"], ["does", "not"]):
        result[-2:] = ["much"]
    return " ".join(subject + result) if result else None


def _count_subject_words(words: list[str]) -> int | None:
    if get_word(words, 0) in _PRONOUN_SUBJECTS:
        return 1
    if get_word(words, 0) == "my" and get_word(words, 2) in BE:
        return 2
    is_simple = get_word(words, 1) in BE or (lexicon.is_third_person(get_word(words, 1)) and get_word(words, 2) == "me")
    return 1 if is_simple and lexicon.is_noun(get_word(words, 0)) else None


def _has_negation_blocker(predicate: list[str]) -> bool:
    return (
        contains_any(predicate, _NEGATION_BLOCKERS) or predicate[-1:] == ["too"] or "kind of" in " ".join(predicate[:3])
    )


def _substitute_rarely(predicate: list[str]) -> list[str] | None:
    index = 1 if get_word(predicate, 0) in BE else 0
    rest = predicate[index + 1 :]
    if get_word(predicate, index) not in ("sometimes", "occasionally") or not rest or _has_negation_blocker(rest):
        return None
    return [*predicate[:index], "rarely", *rest]


def _add_not(predicate: list[str]) -> list[str] | None:
    index = 1 if get_word(predicate, 0) in _ADVERBS_AFTER_NOT | {"really"} else 0
    verb, following = get_word(predicate, index), get_word(predicate, index + 1)
    if verb in _NEGATABLE or (verb == "have" and following == "been"):
        if index or not following or (lexicon.is_adverb(following) and following not in _ADVERBS_AFTER_NOT):
            return None
        # The opposite of "I can be rude" is not "I cannot be rude".
        if verb in ("can", "could") and following in ("be", "get", "become", "seem", "feel", "come"):
            return None
        return ["cannot", *predicate[1:]] if verb == "can" else [verb, "not", *predicate[1:]]
    if verb == "did":
        return ["did", "not", *predicate[1:]] if not index and following in COMMON_VERBS else None
    # "Have" and "do" may be auxiliaries here: "I have lied", "I do work hard".
    next_verb = get_word(predicate, lexicon.skip_adverbs(predicate, index + 1))
    if verb in ("have", "has") and (
        lexicon.is_past(next_verb) or next_verb in ("come", "become", "put", "run", "hurt", "read")
    ):
        return None
    if verb in ("do", "does") and lexicon.is_base_verb(next_verb):
        return None
    adverbs = predicate[:index] if get_word(predicate, 0) != "really" else []
    if lexicon.is_third_person(verb):
        return ["does", "not", *adverbs, lexicon.get_infinitive(verb) or verb, *predicate[index + 1 :]]
    if lexicon.is_base_verb(verb) and verb not in AUXILIARIES - {"do", "have"} and verb not in ("wish", "hope", "be"):
        return ["do", "not", *adverbs, *predicate[index:]]
    return None


def _remove_not(predicate: list[str]) -> list[str] | None:
    if get_word(predicate, 0) not in BE | {"do", "does"} or get_word(predicate, 1) != "not":
        return None
    rest = predicate[3:] if get_word(predicate, 2) == "really" else predicate[2:]
    if (
        not rest
        or contains_any(rest, _NEGATIVE_POLARITY_ITEMS)
        or _has_negation_blocker(rest)
        or get_word(rest, 0) in ("one", "as", "exactly")
    ):
        return None
    if lexicon.is_adverb(get_word(rest, 0)) and get_word(rest, 0) not in ("often", "usually", "easily"):
        return None
    # "I don't mind" has an affirmative form only with a direct object.
    if get_word(rest, 0) == "mind" and get_word(rest, 1) in PREPOSITIONS:
        return None
    return [predicate[0], *rest]
