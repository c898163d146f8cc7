"""Compares the two operands of an "or", and resolves the ellipsis between them."""

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.words import (
    COMMON_VERBS,
    DETERMINERS,
    PREPOSITIONS,
    build_word_set,
    get_word,
    normalize_word,
)

# Two words of one group are examples of one concept, not alternatives: "Are you sad or lonely?".
_SYNONYM_GROUPS = (
    build_word_set(
        "sad lonely anxious nervous depressed worried stressed tense upset angry afraid scared down blue unhappy moody "
        "irritable irritated annoyed frustrated jealous envious guilty ashamed embarrassed insecure overwhelmed tired "
        "bored restless hopeless worthless empty fearful miserable distressed worry panic cry stress overthink"
    ),
    build_word_set(
        "lie cheat steal gossip manipulate insult mock bully shout yell scream swear rude mean cruel selfish"
    ),
    build_word_set("shy quiet timid reserved introverted withdrawn awkward"),
    build_word_set("outgoing sociable talkative chatty extroverted extraverted"),
    build_word_set("creative artistic imaginative musical inventive curious paint draw"),
    build_word_set("tidy neat organized organised orderly"),
    build_word_set("messy untidy disorganized disorganised lazy careless forgetful sloppy"),
    build_word_set("kind caring generous helpful friendly warm donate volunteer"),
    build_word_set("smoke drink gamble"),
)
_LINKING_VERBS = build_word_set("be feel get become seem look")
_TRANSITIVE_VERBS = build_word_set(
    "love like enjoy hate dislike dread fear avoid seek embrace welcome resist accept reject trust distrust admire "
    "envy respect hurt ignore confront praise blame keep express"
)
_ADVERBIALS = build_word_set("alone home outside inside indoors outdoors early late ahead")


def are_near_synonyms(first: list[str], second: list[str]) -> bool:
    left, right = set(map(normalize_word, first)), set(map(normalize_word, second))
    return any(group & (left - right) and group & (right - left) for group in _SYNONYM_GROUPS)


def is_verb_phrase(second: list[str], first: list[str]) -> bool:
    """Return whether `second` has its own verb, as in "go out or read" but not in "have money or love"."""
    word = get_word(second, lexicon.skip_adverbs(second))
    if word == "be":
        return True
    if not lexicon.is_base_verb(word):
        return False
    if len(second) > 1:
        is_modifier = lexicon.is_adjective(word) and lexicon.is_noun(get_word(second, 1)) and word not in COMMON_VERBS
        return not is_modifier
    if get_word(first, 0) in _LINKING_VERBS and lexicon.is_adjective(word):
        return False
    has_bare_object = len(first) == 2 and lexicon.is_noun(get_word(first, 1)) and get_word(first, 1) not in _ADVERBIALS
    return not (has_bare_object and lexicon.is_noun(word))


def add_shared_object(first: list[str], second: list[str]) -> list[str]:
    """Return `first` with the object that it shares with `second`: "love or hate parties" gives "love parties"."""
    lacks_object = len(first) == 1 and get_word(first, 0) in _TRANSITIVE_VERBS
    return [*first, *second[1:]] if lacks_object and is_verb_phrase(second, first) else first


def add_shared_prefix(second: list[str], first: list[str], expects_verb: bool) -> list[str]:
    """Return `second` with the prefix that it shares with `first`: "be rich or famous" gives "be famous".

    `expects_verb` is true if the stem requires a verb phrase, as "would you rather" does and "do you prefer" does not.
    """
    second_head = get_word(second, 0)
    if get_word(first, 0) == "to" and len(first) > 1:
        is_infinitive = second_head == "to" and is_verb_phrase(second[1:], [])
        return ["to", *add_shared_prefix(second[1:] if is_infinitive else second, first[1:], expects_verb=True)]
    if (
        get_word(first, 1) == "to"
        and lexicon.is_base_verb(get_word(first, 2))
        and (not expects_verb or len(second) == 1 or second_head == "to")
    ):
        return [first[0], *add_shared_prefix(second, first[1:], expects_verb=True)]
    if second[1:] == ["them"] and lexicon.is_plural(get_word(first, len(first) - 1)) and len(first) <= 3:
        return [second[0], *first[1:]]
    head = get_word(first, 0)
    if len(first) == 1:
        return second
    if lexicon.is_gerund(head):
        is_complete = lexicon.is_gerund(second_head) or not (
            head == "being" or second_head in PREPOSITIONS | _ADVERBIALS or lexicon.is_adverb(second_head)
        )
    elif expects_verb:
        is_complete = is_verb_phrase(second, first) or not lexicon.get_infinitive(
            get_word(first, lexicon.skip_adverbs(first))
        )
    else:
        is_complete = not (
            second_head in PREPOSITIONS and any(normalize_word(word) in PREPOSITIONS for word in first[1:])
        )
    return second if is_complete else [*first[: _count_shared_words(first, second_head)], *second]


def _count_shared_words(first: list[str], second_head: str) -> int:
    reversed_indices = range(len(first) - 1, 0, -1)
    if second_head in PREPOSITIONS or second_head in _ADVERBIALS:
        adverbial_index = next((i for i in reversed_indices if get_word(first, i) in PREPOSITIONS | _ADVERBIALS), None)
        return adverbial_index or (
            1 if lexicon.get_infinitive(get_word(first, 0)) == "be" else len(first) - lexicon.is_adverb(first[-1])
        )
    if second_head in DETERMINERS and (
        determiner_index := next((i for i in reversed_indices if get_word(first, i) in DETERMINERS), None)
    ):
        return determiner_index
    if lexicon.get_infinitive(get_word(first, 0)) == "be":
        return 1
    if lexicon.is_gerund(second_head) and (
        gerund_index := next((i for i in reversed_indices if lexicon.is_gerund(get_word(first, i))), None)
    ):
        return gerund_index
    if lexicon.is_adverb(second_head):
        return len(first) - 1
    return next((i + 1 for i in reversed_indices if get_word(first, i) in PREPOSITIONS and i < len(first) - 1), 1)
