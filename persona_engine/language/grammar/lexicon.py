"""Part-of-speech lookup in LemmInflect's table of about 60,000 English word forms."""

import gzip
from functools import cache
from importlib.util import find_spec
from pathlib import Path

from persona_engine.errors import PersonaError
from persona_engine.language.grammar.words import AUXILIARIES, FUNCTION_WORDS, MID_ADVERBS, build_word_set

_ADJECTIVE_SUFFIXES = ("ous", "ful", "less", "ive", "able", "ible", "istic", "ish", "ical")
_ADJECTIVE_PREFIXES = ("un", "in", "im", "dis", "non", "over", "hyper")
_VERB_PREFIXES = ("over", "under", "mis", "out", "re")
_EXTRA_ADJECTIVES = build_word_set(
    "chill clingy extraverted extroverted judgy nerdy ok okay outdoorsy picky snarky artsy"
)
_EXTRA_VERBS = build_word_set("multitask socialise text google binge journal")
_PLURALS = build_word_set("people others they we these those children men women both many some most")
# The table lists these words as verbs, but they are nearly always another part of speech.
_EXCLUDED_VERBS = build_word_set("people noise well still even better best man long home time mean lot sure pretty")


@cache
def _load_lemma_table() -> dict[str, dict[str, str]]:
    """Return the mapping part of speech -> word form -> lemma.

    Reads LemmInflect's data file directly, because importing the package also imports spaCy.
    """
    spec = find_spec("lemminflect")
    if spec is None or spec.origin is None:
        raise PersonaError("The package lemminflect is not installed. Reinstall persona-engine.")
    rows = gzip.decompress((Path(spec.origin).parent / "resources" / "lemma_lu.csv.gz").read_bytes())
    table: dict[str, dict[str, str]] = {"adj": {}, "adv": {}, "aux": {}, "noun": {}, "verb": {}}
    for row in rows.decode().splitlines():
        form, part_of_speech, lemmas = row.split(",")
        table[part_of_speech][form] = form if form in lemmas.split("/") else lemmas.partition("/")[0]
    return table


def is_common(word: str) -> bool:
    """Return whether the lexicon lists `word` as anything other than a proper noun."""
    return word in FUNCTION_WORDS or any(word in forms for forms in _load_lemma_table().values())


def is_known(word: str) -> bool:
    return is_common(word) or word.capitalize() in _load_lemma_table()["noun"]


def get_infinitive(word: str) -> str | None:
    """Return the infinitive of `word`, or None if `word` is not a verb form."""
    if word in _EXCLUDED_VERBS or (word in FUNCTION_WORDS and word not in AUXILIARIES):
        return None
    verbs = _load_lemma_table()["verb"]
    if word in verbs or word in _EXTRA_VERBS:
        return verbs.get(word, word)
    for prefix in (*_VERB_PREFIXES, word[: word.rfind("-") + 1]):
        stem = word.removeprefix(prefix)
        if len(stem) > 3 and stem in verbs and not is_known(word):
            return prefix + verbs[stem]
    return None


def is_base_verb(word: str) -> bool:
    return get_infinitive(word) == word and word not in _IRREGULAR_PASTS


def is_third_person(word: str) -> bool:
    return word.endswith("s") and word != "was" and get_infinitive(word) not in (None, word)


def is_gerund(word: str) -> bool:
    return word.endswith("ing") and get_infinitive(word) not in (None, word)


def is_past(word: str) -> bool:
    """Return whether `word` is a past tense or a past participle."""
    if word in _IRREGULAR_PASTS:
        return True
    return not word.endswith(("s", "ing")) and word not in ("am", "are") and get_infinitive(word) not in (None, word)


# Past forms that the table also lists as the infinitive of a rarer verb.
_IRREGULAR_PASTS = build_word_set("found saw fell felt lay wound ground bound")


def inflect_third_person(verb: str) -> str:
    if verb in ("be", "have"):
        return {"be": "is", "have": "has"}[verb]
    if verb.endswith(("s", "sh", "ch", "x", "z", "o")):
        return verb + "es"
    if verb.endswith("y") and not verb.endswith(("ay", "ey", "oy", "uy")):
        return verb[:-1] + "ies"
    return verb + "s"


def is_adjective(word: str) -> bool:
    """Return whether `word` is an adjective. A participle counts only if it is also used as an adjective."""
    if word in FUNCTION_WORDS or word in MID_ADVERBS or word == "like":
        return False
    adjectives = _load_lemma_table()["adj"]
    if word in adjectives or word in _EXTRA_ADJECTIVES:
        return True
    if is_known(word):
        return False
    if "-" in word:
        last = word.rpartition("-")[2]
        return last in adjectives or last in ("back", "earth") or last.endswith(("ed", "ing"))
    stems = (word.removeprefix(prefix) for prefix in _ADJECTIVE_PREFIXES)
    return word.endswith(_ADJECTIVE_SUFFIXES) or any(stem in adjectives or is_past(stem) for stem in stems)


def is_adjectival(word: str) -> bool:
    """Return whether `word` is an adjective or a regular past participle."""
    return is_adjective(word) or (word.endswith("ed") and is_past(word))


def is_adverb(word: str) -> bool:
    return word in MID_ADVERBS or (
        word.endswith("ly") and word in _load_lemma_table()["adv"] and word not in _load_lemma_table()["adj"]
    )


def is_noun(word: str) -> bool:
    return word in _load_lemma_table()["noun"] and word not in FUNCTION_WORDS


def is_plural(word: str) -> bool:
    return word in _PLURALS or (is_noun(word) and word.endswith("s") and _load_lemma_table()["noun"][word] != word)


def skip_adverbs(words: list[str], start: int = 0) -> int:
    """Return the index of the first word at or after `start` that is not an adverb."""
    while start < len(words) and is_adverb(words[start].lower()):
        start += 1
    return start
