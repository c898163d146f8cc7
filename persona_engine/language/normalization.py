"""Text normalization: a canonical form for comparison, and the expansion of chat shorthand."""

import re

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.words import (
    ARTICLES,
    AUXILIARIES,
    DEGREE_WORDS,
    PREPOSITIONS,
    build_word_set,
    get_word,
    replace_word,
)

_CONTRACTIONS = (
    (r"\b(?:can'?t|cannot)\b", "can not"),
    (r"\bwon't\b", "will not"),
    (r"\b(do|does|did|is|are|have|would)n'?t\b", r"\1 not"),
    (r"\bi'?m\b", "i am"),
    (r"\bi'?ve\b", "i have"),
    (r"\bcentre\b", "center"),
)


def normalize_text(text: str) -> str:
    """Return a form of `text` that ignores case, punctuation, contractions and a leading "I"."""
    text = text.casefold().replace("’", "'")
    for pattern, expansion in _CONTRACTIONS:
        text = re.sub(pattern, expansion, text)
    return " ".join(re.findall(r"\w+", text.replace("'", ""))).removeprefix("i ")


_SHORTHAND = {
    **{
        f"{verb}nt": f"{verb}n't"
        for verb in build_word_set("do does did is are was were have has would could should ca wo")
    },
    **dict.fromkeys(("u", "ya", "yu"), "you"),
    **dict.fromkeys(("youre", "u're"), "you're"),
    **dict.fromkeys(("urself", "yourselfe"), "yourself"),
    **dict.fromkeys(("bc", "cuz", "coz", "b/c"), "because"),
    **dict.fromkeys(("smth", "sth"), "something"),
    **dict.fromkeys(("rly", "rlly"), "really"),
    "i": "I",
    "im": "I'm",
    "ive": "I've",
    "i'm": "I'm",
    "i've": "I've",
    "i'd": "I'd",
    "i'll": "I'll",
    "youve": "you've",
    "youd": "you'd",
    "d'you": "do you",
    "ru": "are you",
    "urs": "yours",
    "theyre": "they're",
    "thats": "that's",
    "whats": "what's",
    "ppl": "people",
    "abt": "about",
    "alot": "a lot",
    "w/": "with",
    "w/o": "without",
    "wanna": "want to",
    "gonna": "going to",
    "kinda": "kind of",
    "sorta": "sort of",
    "pls": "please",
    "plz": "please",
    "tho": "though",
    "thru": "through",
    "luv": "love",
    "wud": "would",
    "kys": "kill yourself",
}
_BEFORE_YOU_ARE = build_word_set("think say feel that when if because and but like") | {""}


def expand_shorthand(text: str) -> str:
    words = text.split()
    return " ".join(
        replace_word(word, expansion) if (expansion := _expand_word(words, i)) else word for i, word in enumerate(words)
    )


def _expand_word(words: list[str], index: int) -> str | None:
    word = get_word(words, index)
    if word not in ("r", "ur", "y", "id", "its", "kms"):
        return _SHORTHAND.get(word)
    previous_word = "" if words[index - 1].endswith((",", ":", "!")) else get_word(words, index - 1)
    next_word = get_word(words, index + 1)
    if word == "ur":
        return "you're" if _is_you_are(previous_word, next_word, get_word(words, index + 2)) else "your"
    if word == "r" and {previous_word, next_word} & {"u", "you", "ya", "ur", "your", "ppl", "people", "they"}:
        return "are"
    if word == "y" and index == 0 and (next_word in AUXILIARIES or next_word == "r"):
        return "why"
    if word == "id" and index == 0 and (next_word == "rather" or lexicon.is_base_verb(next_word)):
        return "I'd"
    if (
        word == "its"
        and index == 0
        and (lexicon.is_adjective(next_word) or next_word in ARTICLES or next_word == "not")
    ):
        return "it's"
    if word == "kms" and previous_word in ("to", "wanna", "gonna", "will", "should", "might", "just", "i'll"):
        return "kill myself"
    return None


def _is_you_are(previous_word: str, next_word: str, second_next_word: str) -> bool:
    if next_word in ARTICLES or next_word in PREPOSITIONS or lexicon.is_adverb(next_word):
        return True
    is_adjectival = next_word in DEGREE_WORDS or lexicon.is_adjective(next_word) or lexicon.is_past(next_word)
    return (
        previous_word in _BEFORE_YOU_ARE
        and is_adjectival
        and second_next_word not in AUXILIARIES
        and not (next_word not in DEGREE_WORDS and lexicon.is_noun(second_next_word))
    )
