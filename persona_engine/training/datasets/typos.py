"""Generates keyboard typos."""

import random

from persona_engine.language.spelling import ADJACENT_KEYS, WORD_PATTERN

_MIN_WORD_LENGTH = 3


def add_typo(text: str, rng: random.Random) -> str:
    """Delete, double, transpose or substitute one letter in a word of three letters or more."""
    indices = [
        index
        for word in WORD_PATTERN.finditer(text)
        if len(word[0]) >= _MIN_WORD_LENGTH
        for index in range(*word.span())
        if text[index] in ADJACENT_KEYS
    ]
    if not indices:
        return text
    index = rng.choice(indices)
    before, letter, after = text[:index], text[index], text[index + 1 :]
    suffixes = [after, letter + letter + after, rng.choice(ADJACENT_KEYS[letter]) + after]
    if after[:1].isalpha() and after[0] != letter:
        suffixes.append(after[0] + letter + after[1:])
    return before + rng.choice(suffixes)
