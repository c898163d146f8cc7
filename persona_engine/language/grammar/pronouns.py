"""Converts grammatical person: "you" to "I" and back, and "someone who likes" to "I like"."""

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.words import (
    AUXILIARIES,
    COMMON_VERBS,
    COORDINATORS,
    DETERMINERS,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBORDINATORS,
    build_word_set,
    contains_any,
    get_word,
    normalize_word,
    replace_word,
)

_SWAPPED_PRONOUNS = {
    "your": "my",
    "yours": "mine",
    "yourself": "myself",
    "i": "you",
    "me": "you",
    "my": "your",
    "mine": "yours",
    "myself": "yourself",
}
_VERB_AGREEMENT = {"I": {"are": "am", "were": "was"}, "you": {"am": "are", "was": "were"}}
_CONJUNCTIVE_PREPOSITIONS = build_word_set("before after until since as than")
# After these, "you" is an object even when a verb follows: "makes you feel", "leaves you drained".
_OBJECT_TAKING_VERBS = build_word_set(
    "make let help see hear watch have find call keep leave get consider drive give put"
)
_FIRST_PERSON_FORMS = {
    "his": "my",
    "his/her": "my",
    "him": "me",
    "himself": "myself",
    "herself": "myself",
    "themself": "myself",
}
_SINGULAR_THEY_FORMS = {"their": "my", "themselves": "myself", "them": "them", "they": "I"}


def swap_speakers(words: list[str]) -> list[str]:
    words = list(words)
    original = list(words)
    for index, word in enumerate(original):
        old = normalize_word(word)
        new = _SWAPPED_PRONOUNS.get(old) if old != "you" else "I" if _is_subject(original, index) else "me"
        if new is None:
            continue
        words[index] = replace_word(word, new)
        if new == "I" or old == "i":
            verb_index = lexicon.skip_adverbs(original, index + 1)
            agreeing_verb = _VERB_AGREEMENT[new].get(get_word(original, verb_index))
            if agreeing_verb and not (agreeing_verb == "was" and _is_hypothetical(original, index)):
                words[verb_index] = replace_word(words[verb_index], agreeing_verb)
    return words


def _is_hypothetical(words: list[str], subject_index: int) -> bool:
    """Return whether the clause at `subject_index` is subjunctive, as in "if I were rich, I would travel"."""
    before = {get_word(words, subject_index - 1), get_word(words, subject_index - 2)}
    return "wish" in before or ("if" in before and contains_any(words, build_word_set("would could")))


def _is_subject(words: list[str], index: int) -> bool:
    if index == 0:
        return True
    if not words[index][-1].isalpha() or index == len(words) - 1:
        return False
    before = get_word(words, index - 1)
    verb = get_word(words, lexicon.skip_adverbs(words, index + 1))
    if words[index - 1].endswith((",", ";", ":", ".")) or before in SUBORDINATORS or before in QUESTION_WORDS:
        return True
    if before in PREPOSITIONS and before not in _CONJUNCTIVE_PREPOSITIONS:
        return False
    takes_object = lexicon.get_infinitive(before) in _OBJECT_TAKING_VERBS
    if verb in AUXILIARIES:
        return not (takes_object and verb in ("do", "have") and lexicon.get_infinitive(before) != "find")
    if takes_object:
        return lexicon.get_infinitive(before) == "find" and verb in COMMON_VERBS
    return lexicon.is_base_verb(verb) or lexicon.is_past(verb) or before in COORDINATORS or before == "that"


def from_third_person(words: list[str]) -> list[str]:
    """Convert a third-person predicate, such as "is calm and keeps to himself", to the first person."""
    result = list(words)
    verb_index = lexicon.skip_adverbs(words)
    plural_seen = in_main_clause = False
    for index, word in enumerate(words):
        normalized = normalize_word(word)
        in_main_clause = index == verb_index or (
            in_main_clause and normalized not in SUBORDINATORS | {"who", "that", "which"}
        )
        if index == verb_index or (in_main_clause and _is_coordinated_verb(words, index, verb_index)):
            verb_index = index
            result[index] = replace_word(word, _inflect_first_person(normalized))
        elif normalized in _FIRST_PERSON_FORMS or (normalized in _SINGULAR_THEY_FORMS and not plural_seen):
            result[index] = replace_word(word, _FIRST_PERSON_FORMS.get(normalized) or _SINGULAR_THEY_FORMS[normalized])
        elif normalized == "her" and lexicon.is_noun(get_word(words, index + 1)):
            result[index] = replace_word(word, "my")
        elif normalized == "are" and index and result[index - 1] == "I":
            result[index] = replace_word(word, "am")
        else:
            plural_seen = plural_seen or lexicon.is_plural(normalized)
    return result


def _inflect_first_person(verb: str) -> str:
    if verb in ("is", "are"):
        return "am"
    return (lexicon.is_third_person(verb) and lexicon.get_infinitive(verb)) or verb


def _is_coordinated_verb(words: list[str], index: int, last_verb_index: int) -> bool:
    word = get_word(words, index)
    if not lexicon.is_third_person(word):
        return False
    link_index = index - 1
    while link_index > 0 and lexicon.is_adverb(get_word(words, link_index)):
        link_index -= 1
    if link_index < 0 or not (get_word(words, link_index) in COORDINATORS or words[link_index].endswith((",", ";"))):
        return False
    following = get_word(words, index + 1)
    has_object = following in DETERMINERS or following in ("ahead", "hard", "well") or lexicon.is_adverb(following)
    # The word is a plural noun only if coordinated with a noun: "likes parties and books", but "gets tense and cries".
    previous = get_word(words, link_index - 1 if get_word(words, link_index) in COORDINATORS else link_index)
    is_listed = (
        lexicon.is_noun(previous)
        and not lexicon.is_adjective(previous)
        and previous != get_word(words, last_verb_index)
    )
    return not (lexicon.is_noun(word) and is_listed) or lexicon.get_infinitive(word) in COMMON_VERBS or has_object
