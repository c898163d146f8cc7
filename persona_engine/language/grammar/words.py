"""English closed word classes, and operations on word lists whose punctuation is still attached."""


def build_word_set(words: str) -> frozenset[str]:
    return frozenset(words.split())


BE = build_word_set("am is are was were")
DO = build_word_set("do does did")
HAVE = build_word_set("have has had")
MODALS = build_word_set("can cannot could will would shall should may might must")
AUXILIARIES = BE | DO | HAVE | MODALS
QUESTION_WORDS = build_word_set("what which who whom whose why how where when")
ARTICLES = build_word_set("a an the")
DETERMINERS = ARTICLES | build_word_set("my your his her its our their this that these those some any every each no")
PREPOSITIONS = build_word_set(
    "about above across after against along among around as at before behind below beside between beyond by despite "
    "down during for from in inside into near of off on onto out outside over since than through to toward towards "
    "under until up upon with within without"
)
COORDINATORS = build_word_set("and but or nor yet")
SUBORDINATORS = build_word_set("when whenever if unless because although though while once whether whereas wherever")
FIRST_PERSON = build_word_set("i me my mine myself")
SECOND_PERSON = build_word_set("you your yours yourself")
PRONOUNS = (
    FIRST_PERSON
    | SECOND_PERSON
    | build_word_set("he him she it we us they them there someone somebody something anyone anybody anything")
    | build_word_set("everyone everybody everything nobody nothing")
)
FUNCTION_WORDS = (
    AUXILIARIES | QUESTION_WORDS | DETERMINERS | PREPOSITIONS | COORDINATORS | SUBORDINATORS | PRONOUNS | {"not", "so"}
)
FREQUENCY_ADVERBS = build_word_set(
    "always often usually sometimes seldom rarely never ever frequently occasionally generally normally typically "
    "constantly regularly mostly hardly"
)
# Adverbs that can occur between a subject and its verb.
MID_ADVERBS = FREQUENCY_ADVERBS | build_word_set("not just still also even almost only really quite sometime secretly")
DEGREE_WORDS = build_word_set("very so too pretty quite rather somewhat fairly more less most super really extremely")
NEGATIVES = build_word_set(
    "not cannot never no nobody nothing none neither nor nowhere rarely seldom hardly barely scarcely"
)
# Verbs that the lexicon also lists as nouns or adjectives, but that are rarely used as such.
COMMON_VERBS = build_word_set(
    "be have do get go make take give keep come feel find say tell see think know like love hate want need try put "
    "let seem look leave turn run stay tend prefer enjoy avoid follow handle bother mean matter call ask show hold "
    "lose act dislike"
)

_MARKUP_CHARACTERS = frozenset("<>[]*_`~|\\")
_PUNCTUATION = ".,;:!?\"'()[]"


def normalize_word(word: str) -> str:
    """Return `word` in lowercase, without surrounding punctuation."""
    return word.strip(_PUNCTUATION).lower()


def get_word(words: list[str], index: int) -> str:
    """Return the normalized word at `index`, or "" if `index` is out of range."""
    return normalize_word(words[index]) if 0 <= index < len(words) else ""


def contains_any(words: list[str], vocabulary: frozenset[str]) -> bool:
    return any(normalize_word(word) in vocabulary for word in words)


def replace_word(word: str, replacement: str) -> str:
    """Return `replacement` with the punctuation that surrounds `word`."""
    core = word.strip(_PUNCTUATION)
    return word.replace(core, replacement, 1) if core else word


def is_plain_text(text: str) -> bool:
    """Return whether `text` has nothing that a chat client could render as HTML, Markdown or a link."""
    return _MARKUP_CHARACTERS.isdisjoint(text) and "://" not in text and "www." not in text and text.isprintable()


def capitalize_first(text: str) -> str:
    return text[:1].upper() + text[1:]
