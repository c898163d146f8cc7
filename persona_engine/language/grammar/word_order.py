"""Converts interrogative word order to declarative word order, leaving pronouns unchanged."""

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.words import (
    ARTICLES,
    AUXILIARIES,
    BE,
    COMMON_VERBS,
    DEGREE_WORDS,
    DETERMINERS,
    DO,
    MODALS,
    NEGATIVES,
    PREPOSITIONS,
    PRONOUNS,
    SECOND_PERSON,
    SUBORDINATORS,
    build_word_set,
    contains_any,
    get_word,
    normalize_word,
    replace_word,
)

_SIMPLE_SUBJECTS = build_word_set("you i it there")
_MEASURE_WORDS = build_word_set("old tall long far many much big heavy soon come about")
_MEASURING_VERBS = build_word_set("cost weigh earn charge owe pay make have need want")
_AFFIRMATIVE_PRONOUNS = {"anything": "something", "anyone": "someone", "anybody": "somebody", "anywhere": "somewhere"}
_MANNER_ADVERBS = build_word_set("well hard fast")


def reverse_inversion(words: list[str]) -> list[str] | None:
    """Reverse the subject-auxiliary inversion of a yes-no question: "are you shy" becomes "you are shy"."""
    auxiliary, rest = get_word(words, 0), words[1:]
    # A negative question has the polarity of the positive one: "Don't you like it?" equals "Do you like it?".
    if get_word(rest, 0) == "not":
        rest = rest[1:]
    auxiliary = "can" if auxiliary == "cannot" else auxiliary
    subject_length = _count_subject_words(auxiliary, rest)
    if not subject_length or subject_length >= len(rest):
        return None
    subject, predicate = rest[:subject_length], _remove_polarity_items(auxiliary, rest[subject_length:])
    if not predicate or get_word(predicate, 0) in ("and", "or", "guys"):
        return None
    if predicate[:3] == ["sometimes", auxiliary, "not"]:
        return [*subject, *predicate]
    if auxiliary not in DO or get_word(predicate, 0) == "not" or auxiliary == "did":
        return [*subject, auxiliary, *predicate]
    if auxiliary == "does":
        verb_index = lexicon.skip_adverbs(predicate)
        if not lexicon.is_base_verb(get_word(predicate, verb_index)) or get_word(predicate, verb_index + 1) in (
            "and",
            "or",
        ):
            return None
        predicate[verb_index] = (
            predicate[verb_index]
            .lower()
            .replace(get_word(predicate, verb_index), lexicon.inflect_third_person(get_word(predicate, verb_index)))
        )
    return [*subject, *predicate]


def _remove_polarity_items(auxiliary: str, predicate: list[str]) -> list[str]:
    """Remove or replace the negative polarity items in `predicate`: "ever", "any", "at all", "much"."""
    words = list(predicate)
    if words[:2] == ["ever", "not"]:
        return ["sometimes", auxiliary, *words[1:]] if auxiliary in DO else ["sometimes", *words[1:]]
    if contains_any(words, NEGATIVES) and get_word(words, 0) != "ever":
        return words
    if get_word(words, 0) == "ever":
        words[:1] = ["sometimes"] if auxiliary in ("do", "does", "am", "is", "are") else []
    if auxiliary not in MODALS and get_word(words, 1) in _AFFIRMATIVE_PRONOUNS:
        words[1] = replace_word(words[1], _AFFIRMATIVE_PRONOUNS[get_word(words, 1)])
    if get_word(words, 0) == "have" and get_word(words, 1) == "any":
        del words[1]
    if words[:2] == ["at", "all"] and auxiliary in BE and lexicon.is_adjective(get_word(words, 2)):
        del words[:2]
    if words[:2] == ["any", "good"] or (words[:1] == ["even"] and auxiliary in DO):
        del words[0]
    if words[-2:] == ["at", "all"]:
        del words[-2:]
    if words[-1:] == ["much"] and get_word(words, len(words) - 2) not in DEGREE_WORDS | {"that", "as", "how"}:
        words[-1:] = ["a", "lot"]
    return words


def _count_subject_words(auxiliary: str, words: list[str]) -> int | None:
    if get_word(words, 0) in _SIMPLE_SUBJECTS:
        return 1
    if not contains_any(words, SECOND_PERSON):
        return None
    if auxiliary in BE:
        return _find_complement_index(words)
    return _find_verb_index(auxiliary, words) if auxiliary in DO or auxiliary in MODALS else None


def _can_end_subject(word: str) -> bool:
    if word in DETERMINERS:
        return False
    return lexicon.is_noun(word) or lexicon.is_gerund(word) or word in PRONOUNS or word in ("alone", "late", "wrong")


def _find_verb_index(auxiliary: str, words: list[str]) -> int | None:
    """Return the index at which the verb phrase starts, or None.

    In "loud noise bother you", several words can be verbs, so the first unambiguous one is preferred.
    """
    candidates: list[int] = []
    for end in range(1, min(len(words), 9)):
        head = get_word(words, end - 1)
        if head in SUBORDINATORS or head in ("who", "that"):
            return None
        index = lexicon.skip_adverbs(words, end)
        verb = get_word(words, index)
        can_be_subject_head = lexicon.is_plural(head) or head == "you" if auxiliary == "do" else _can_end_subject(head)
        if can_be_subject_head and lexicon.is_base_verb(verb):
            if verb in COMMON_VERBS or not lexicon.is_noun(verb) or get_word(words, index + 1) in SECOND_PERSON:
                return candidates[0] if candidates and candidates[0] < end - 1 else end
            candidates.append(end)
    return candidates[0] if candidates else None


def _find_complement_index(words: list[str]) -> int | None:
    def is_complement_start(end: int) -> bool:
        word = get_word(words, end)
        is_modifier = word in ARTICLES or word in DEGREE_WORDS or lexicon.is_adverb(word)
        is_adjectival = lexicon.is_adjective(word) or lexicon.is_past(word)
        head = get_word(words, end - 1)
        return (
            (is_modifier or is_adjectival)
            and _can_end_subject(head)
            and not (
                end == 1
                and lexicon.is_gerund(head)
                and (word in ARTICLES or lexicon.is_noun(get_word(words, 2)) or head == "being")
            )
        )

    for end in range(1, min(len(words), 8)):
        if is_complement_start(end):
            # In "your work space tidy", a word that can be a noun or an adjective belongs to the subject.
            return (
                end + 1
                if lexicon.is_noun(get_word(words, end)) and end == len(words) - 2 and is_complement_start(end + 1)
                else end
            )
    return (
        2 if get_word(words, 0) == "your" and get_word(words, 2) in PREPOSITIONS - {"of"} and len(words) <= 5 else None
    )


def convert_how_question(words: list[str]) -> list[str] | None:
    """Convert a degree question to a declarative: "how shy are you" becomes "you are shy"."""
    verb_index = next((i for i in range(2, min(len(words), 8)) if get_word(words, i) in AUXILIARIES | {"you"}), None)
    if verb_index is None or get_word(words, 1) in AUXILIARIES:
        return None
    degree, rest = words[1:verb_index], words[verb_index:]
    if [normalize_word(word) for word in rest[:5]] in (
        ["do", "you", "think", "you", "are"],
        ["would", "you", "say", "you", "are"],
    ):
        rest = rest[3:]
    if get_word(rest, 0) == "you" and get_word(rest, 1) in BE:
        rest = [rest[1], rest[0], *rest[2:]]
    degree_text = " ".join(degree).lower()
    if degree_text in ("often", "frequently"):
        return _convert_how_often(rest)
    if get_word(rest, 0) in BE:
        return _convert_how_adjective(degree, rest)
    clause = rest if get_word(rest, 0) == "you" else reverse_inversion(rest)
    if (
        not clause
        or len(degree) > 1
        or not (degree_text == "much" or degree_text in _MANNER_ADVERBS or lexicon.is_adverb(degree_text))
    ):
        return None
    if degree_text == "much" and get_word(clause, 1) in _MEASURING_VERBS:
        return None
    end = next((i for i, word in enumerate(clause) if normalize_word(word) in SUBORDINATORS), len(clause))
    return [*clause[:end], *(["a", "lot"] if degree_text == "much" else [degree_text]), *clause[end:]]


def _convert_how_often(question: list[str]) -> list[str] | None:
    if get_word(question, 0) == "you":
        return ["you", "often", *question[1:]]
    subject_length = _count_subject_words(get_word(question, 0), question[1:])
    if not subject_length or subject_length + 1 >= len(question):
        return None
    return reverse_inversion([*question[: subject_length + 1], "often", *question[subject_length + 1 :]])


def _convert_how_adjective(degree: list[str], question: list[str]) -> list[str] | None:
    if get_word(degree, 0) in ("much", "big") and get_word(degree, 1) == "of":
        degree = degree[2:]
    elif get_word(degree, 0) in _MEASURE_WORDS:
        return None
    verb, rest = get_word(question, 0), question[1:]
    if not degree or not contains_any(rest, SECOND_PERSON | {"i"}):
        return None
    if get_word(degree, 0) == "easily" and len(degree) == 1:
        return [*rest[:1], verb, *degree, *rest[1:]] if get_word(rest, 0) == "you" else None
    if get_word(rest, 0) in _SIMPLE_SUBJECTS:
        subject_length = 1
    elif rest[-2:] in (["to", "you"], ["for", "you"]):
        subject_length = len(rest) - 2
    elif get_word(rest, 0) == "your" and len(rest) <= 3:
        subject_length = len(rest)
    else:
        return None
    return [*rest[:subject_length], verb, *degree, *rest[subject_length:]]
