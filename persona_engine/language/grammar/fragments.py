"""Adds the subject "I" to items written without one: "Worry about things", "Is bookish", "Bookish"."""

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.pronouns import from_third_person
from persona_engine.language.grammar.words import (
    AUXILIARIES,
    COMMON_VERBS,
    DEGREE_WORDS,
    DETERMINERS,
    FIRST_PERSON,
    FREQUENCY_ADVERBS,
    HAVE,
    MODALS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SECOND_PERSON,
    build_word_set,
    contains_any,
    get_word,
    normalize_word,
)

# Verbs that are parsed as commands when a determiner or a number follows.
_IMPERATIVE_VERBS = build_word_set(
    "buy call change check clear close connect create describe erase explain find flip freeze give increase list "
    "lower move name open pay place play pull put raise read recommend repeat request roll say search share show "
    "skip start suggest switch track turn use write"
)
# Verbs that are parsed as commands whatever their object.
_SERVICE_VERBS = build_word_set(
    "abort add book cancel confirm delete dial disable enable locate lock order remove report reserve reset schedule "
    "send set sync text transfer unlock update"
)
_COMMAND_MARKERS = build_word_set("please let's thank define translate convert calculate spell remind alert google be")
_HABIT_MARKERS = FREQUENCY_ADVERBS | build_word_set(
    "myself others people things easily lot feelings emotions mind life attention own goals standards"
)
_NOT_DESCRIPTIONS = build_word_set(
    "good great nice cool fine ok okay sure right wrong true false correct sorry awesome perfect next done welcome "
    "interesting amazing wonderful excellent bad yes no later ready enough much other same test well"
)


def is_command(words: list[str]) -> bool:
    """Return whether `words`, which begins with a verb, is an imperative."""
    verb, following = get_word(words, 0), get_word(words, 1)
    if verb in _COMMAND_MARKERS or following in ("me", "us") or _has_trailing_please(words):
        return True
    if contains_any(words, _HABIT_MARKERS):
        return False
    if verb not in _IMPERATIVE_VERBS:
        return verb in _SERVICE_VERBS or (verb == "tell" and following in QUESTION_WORDS | {"my"})
    if following in ("that", "no") and len(words) > 3:
        return False
    following = get_word(words, 2) if following in ("up", "on", "off", "down", "out") else following
    return following in DETERMINERS or any(word[0].isdigit() for word in words)


def _has_trailing_please(words: list[str]) -> bool:
    return get_word(words, len(words) - 1) == "please" and get_word(words, len(words) - 2) not in ("i", "to")


def add_subject(words: list[str], is_question: bool) -> list[str] | None:
    """Return `words` with the subject "I", or None if `words` is not a subjectless item.

    `is_question` distinguishes "Is a tomato a fruit?" from "Is a hard worker.".
    """
    if _is_description(words):
        return ["I", "am", *words]
    index = lexicon.skip_adverbs(words)
    verb = get_word(words, index)
    if verb == "am" and get_word(words, index + 1):
        return ["I", *words] if index == 0 else ["I", "am", *words[:index], *words[index + 1 :]]
    if len(words) == 1 and (lexicon.is_noun(verb) or not lexicon.is_third_person(verb)):
        return None
    if (
        get_word(words, 0) == "not"
        or is_command(words)
        or (verb in AUXILIARIES and (is_question or _is_inverted_question(words[index:])))
    ):
        return None
    if lexicon.is_third_person(verb):
        if contains_any(words, FIRST_PERSON | SECOND_PERSON) or _is_subject(words, index):
            return None
        return ["I", *from_third_person(words)]
    if verb in MODALS:
        return ["I", *words]
    if not (lexicon.is_base_verb(verb) or lexicon.is_past(verb) or verb == "was") or _is_subject(words, index):
        return None
    # "Trust your instincts" is advice, but "Believe that you make your own luck" is an item.
    if contains_any(words[: index + 4], SECOND_PERSON) and get_word(words, index + 1) != "that":
        return None
    return ["I", *words]


def _is_description(words: list[str]) -> bool:
    """Return whether `words` is an adjective phrase, such as "very shy", "calm and kind" or "good with people"."""
    start = 0
    while get_word(words, start) in DEGREE_WORDS or lexicon.is_adverb(get_word(words, start)):
        start += 1
    first, rest = get_word(words, start), [normalize_word(word) for word in words[start + 1 :]]
    if not lexicon.is_adjectival(first):
        return False
    if rest and rest[0] in PREPOSITIONS:
        is_sentence = contains_any(words, AUXILIARIES | SECOND_PERSON | {"me", "my"})
        return not (is_sentence or lexicon.is_base_verb(first) or (start == 0 and lexicon.get_infinitive(first)))
    is_list = not rest or words[start].endswith(",") or rest[0] in ("and", "but")
    are_all_adjectives = all(
        word in ("and", "but") or word in DEGREE_WORDS or lexicon.is_adjectival(word) for word in rest
    )
    return is_list and are_all_adjectives and first not in _NOT_DESCRIPTIONS


def _is_inverted_question(words: list[str]) -> bool:
    """Return whether a subject follows the initial auxiliary, as in "has my parcel come"."""
    auxiliary, following = get_word(words, 0), get_word(words, 1)
    if following == "not" or lexicon.is_adverb(following):
        return False
    if auxiliary == "will" and lexicon.is_noun(following) and following not in COMMON_VERBS:
        # In "will jet fuel cost more", the verb comes later.
        return lexicon.is_base_verb(get_word(words, 3)) and lexicon.is_noun(get_word(words, 2))
    if auxiliary == "is" and following in ("a", "an", "being"):
        return len(words) > 5 or following == "being"
    if auxiliary in MODALS:
        return not (lexicon.is_base_verb(following) or following in ("rather", "much", "later"))
    if auxiliary in ("is", "was"):
        return not (
            lexicon.is_past(following)
            or lexicon.is_gerund(following)
            or lexicon.is_adjectival(following)
            or following in DEGREE_WORDS
            or following in ("a", "an")
        )
    if auxiliary == "does":
        return following not in ("a", "an", "things", "what", "his", "her", "their")
    if auxiliary == "has":
        return following in ("my", "the", "this", "that", "anyone", "your")
    return auxiliary not in HAVE and auxiliary not in ("do", "did")


def _is_subject(words: list[str], index: int) -> bool:
    """Return whether the possible verb at `index` is the subject, as in "Change scares me" or "Rules are rules"."""
    word, following = get_word(words, index), get_word(words, index + 1)
    if word in AUXILIARIES:
        return False
    if following in AUXILIARIES:
        return True
    if lexicon.get_infinitive(word) in COMMON_VERBS or not (lexicon.is_noun(word) or lexicon.is_adjective(word)):
        return False
    if lexicon.is_third_person(word):
        return following in COMMON_VERBS or following == "of"
    # "Crowded trains stress me out" has a plural subject, whereas "Fear others judge me" starts with its verb.
    if (
        following.endswith("s")
        and lexicon.is_base_verb(get_word(words, index + 2))
        and get_word(words, index + 3) in ("me", "you")
    ):
        return not lexicon.is_base_verb(word) or lexicon.is_adjective(word)
    for verb in (index + 1, index + 2):
        if get_word(words, verb) in ("is", "are") and get_word(words, verb - 1) not in (
            "that",
            "what",
            "who",
            "there",
            "it",
        ):
            return lexicon.is_adjective(word) and word not in ("trust", "fear")
        if lexicon.is_third_person(get_word(words, verb)) and (
            get_word(words, verb + 1) in ("me", "you") or words[verb + 1 :] in (["to", "me"], ["to", "you"])
        ):
            return verb == index + 1 or lexicon.is_noun(following)
    return False
