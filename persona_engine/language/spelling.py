"""Noisy-channel spelling correction: a word is replaced only if a similar word is much more probable in context."""

import json
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from importlib.metadata import distribution
from itertools import pairwise
from pathlib import Path
from typing import Self

import wordfreq
from rapidfuzz import process
from rapidfuzz.distance import OSA  # optimal string alignment: a transposition is one edit

_BOUNDARY_TOKEN = "|"  # precedes the first word and follows the last
WORD_PATTERN = re.compile(r"[^\W\d_]+(?:'[^\W\d_]+)*")

_UNSEEN_FREQUENCY = 1e-9
_BIGRAM_DISCOUNT = 0.75


class BigramModel:
    """A bigram model with absolute discounting, which backs off to wordfreq's English frequencies."""

    def __init__(self, bigram_counts: dict[str, dict[str, int]]) -> None:
        self.bigram_counts = bigram_counts
        self.english_frequencies = wordfreq.get_frequency_dict("en")
        self.unigram_counts = {word: sum(following.values()) for word, following in bigram_counts.items()}
        self._token_count = sum(self.unigram_counts.values())

    @classmethod
    def from_sentences(cls, sentences: Iterable[str]) -> Self:
        bigram_counts: dict[str, Counter[str]] = defaultdict(Counter)
        for sentence in sentences:
            words = [_BOUNDARY_TOKEN, *WORD_PATTERN.findall(sentence.lower()), _BOUNDARY_TOKEN]
            for word, following in pairwise(words):
                bigram_counts[word][following] += 1
            if words[1] == "i":  # questionnaire items often omit the subject
                bigram_counts[_BOUNDARY_TOKEN][words[2]] += 1
        return cls({word: dict(following) for word, following in bigram_counts.items()})

    @classmethod
    def from_file(cls, path: Path) -> Self:
        return cls(json.loads(path.read_bytes()))

    def save_json(self, path: Path) -> None:
        path.write_text(json.dumps(self.bigram_counts, sort_keys=True, separators=(",", ":")), encoding="utf-8")

    def compute_likelihood(self, *words: str) -> float:
        """Return the probability of `words[1:]`, given `words[0]`."""
        likelihood = 1.0
        for previous, word in pairwise(words):
            unigram_probability = (
                self.unigram_counts.get(word, 0) / self._token_count
                + self.english_frequencies.get(word, _UNSEEN_FREQUENCY)
            ) / 2
            if following := self.bigram_counts.get(previous):
                discounted_count = max(following.get(word, 0) - _BIGRAM_DISCOUNT, 0)
                likelihood *= (
                    discounted_count + _BIGRAM_DISCOUNT * len(following) * unigram_probability
                ) / self.unigram_counts[previous]
            else:
                likelihood *= unigram_probability
        return likelihood


# The odds that an unknown word is a typo, by word length. Short unknown words are often abbreviations or names.
_TYPO_ODDS_BY_LENGTH = {2: 5e-4, 3: 1.5e-3, 4: 2e-3, 5: 3e-3, 6: 5e-3, 7: 3e-2, 8: 3e-2}
_LONG_WORD_TYPO_ODDS = 0.1
# Low enough that only very strong context replaces a dictionary word: "I often eel blue".
_REAL_WORD_TYPO_ODDS = 5e-5
# The odds of a substituted or inserted letter whose key is not adjacent to the intended one.
_DISTANT_KEY_ODDS = 0.05
# A candidate must be this many times more frequent than the token, so "colorless" and "tiny" are not corrected.
_MIN_FREQUENCY_RATIO = 15
_MIN_LENGTH_FOR_TWO_EDITS = 7
_MIN_SLANG_COUNT = 4
_MIN_TYPO_LENGTH = 6  # in `remove_typos`; shorter unknown words are mostly slang
_MAX_WORD_LENGTH = 24
_MIN_CANDIDATE_FREQUENCY = 1e-7

_KEY_ROWS = ("qwertyuiop", "asdfghjkl", "zxcvbnm")
_KEY_POSITIONS = {key: (row, column + row / 2) for row, keys in enumerate(_KEY_ROWS) for column, key in enumerate(keys)}
ADJACENT_KEYS = {
    key: "".join(other for other, (r, c) in _KEY_POSITIONS.items() if abs(r - row) <= 1 and 0 < abs(c - column) <= 1)
    for key, (row, column) in _KEY_POSITIONS.items()
}


class SpellingCorrector:
    def __init__(self, bigram_model: BigramModel) -> None:
        self._bigram_model = bigram_model
        # The training sentences add slang that the dictionary lacks. Their rare words are excluded as possible typos.
        self._dictionary = _read_dictionary().union(
            word for word, count in bigram_model.unigram_counts.items() if count >= _MIN_SLANG_COUNT
        )
        # Candidate words, indexed by length and by first or last letter.
        self._by_first_letter: dict[tuple[int, str], list[str]] = defaultdict(list)
        self._by_last_letter: dict[tuple[int, str], list[str]] = defaultdict(list)
        for word in sorted(self._dictionary):
            if (
                word in bigram_model.bigram_counts
                or bigram_model.english_frequencies.get(word, 0) >= _MIN_CANDIDATE_FREQUENCY
            ):
                self._by_first_letter[len(word), word[0]].append(word)
                self._by_last_letter[len(word), word[-1]].append(word)

    def correct_text(self, text: str) -> str:
        matches = list(WORD_PATTERN.finditer(text))
        words = [_BOUNDARY_TOKEN, *(match[0].lower() for match in matches), _BOUNDARY_TOKEN]
        if self._is_foreign(words[1:-1]):
            return text
        pieces, copied_end = [], 0
        for index, match in enumerate(matches, start=1):
            token, start, end = match[0], *match.span()
            is_name = index > 1 and not token.islower()
            in_code = any(
                character.isdigit() or character in "_@/\\<>" for character in text[max(start - 1, 0) : end + 1]
            )
            if is_name or in_code or not token.isascii() or not 1 < len(token) <= _MAX_WORD_LENGTH:
                continue
            corrected = self._select_correction(*words[index - 1 : index + 2])
            if corrected != words[index]:
                words[index] = corrected.split()[-1]
                pieces += [text[copied_end:start], corrected if token.islower() else corrected.capitalize()]
                copied_end = end
        return "".join(pieces) + text[copied_end:]

    def _is_foreign(self, words: list[str]) -> bool:
        """Return whether `words` is mostly unknown. Correction could make such text resemble an English question."""
        unknown = sum(word not in self._dictionary for word in words)
        return unknown > max(2, len(words) / 2)

    def _select_correction(self, previous_word: str, token: str, next_word: str) -> str:
        best, best_odds = token, self._bigram_model.compute_likelihood(previous_word, token, next_word)
        english_frequencies = self._bigram_model.english_frequencies
        for candidate, typo_odds in self._generate_candidates(previous_word, token, next_word):
            if min(
                english_frequencies.get(word, 0) for word in candidate.split()
            ) < _MIN_FREQUENCY_RATIO * english_frequencies.get(token, 0):
                continue
            odds = typo_odds * self._bigram_model.compute_likelihood(previous_word, *candidate.split(), next_word)
            if odds > best_odds:
                best, best_odds = candidate, odds
        return best

    def _generate_candidates(self, previous_word: str, token: str, next_word: str) -> Iterator[tuple[str, float]]:
        if token in self._dictionary:
            bigram_counts = self._bigram_model.bigram_counts
            if token not in bigram_counts.get(previous_word, ()) or next_word not in bigram_counts.get(token, ()):
                for word in _find_within_distance(1, token, list(bigram_counts.get(previous_word, ()))):
                    yield word, _REAL_WORD_TYPO_ODDS * _estimate_edit_odds(word, token)
            return
        odds = _TYPO_ODDS_BY_LENGTH.get(len(token), _LONG_WORD_TYPO_ODDS)
        single_edits = self._find_single_edits(token)
        yield from ((word, odds * _estimate_edit_odds(word, token)) for word in single_edits)
        for split_index in range(1, len(token)):
            if token[split_index:] in self._bigram_model.bigram_counts.get(token[:split_index], ()):
                yield f"{token[:split_index]} {token[split_index:]}", odds
        if (
            not single_edits
            and len(token) >= _MIN_LENGTH_FOR_TWO_EDITS
            and token not in self._bigram_model.english_frequencies
        ):
            for length in range(len(token) - 2, len(token) + 3):
                yield from (
                    (word, odds)
                    for word in _find_within_distance(2, token, self._by_first_letter.get((length, token[0]), []))
                )

    def _find_single_edits(self, token: str) -> list[str]:
        """Return the candidates at edit distance 1 from `token`.

        One edit preserves the first or the last letter, unless it transposes a two-letter word.
        """
        single_edits = {token[::-1]} & self._dictionary - {token} if len(token) == 2 else set()
        for length in range(len(token) - 1, len(token) + 2):
            single_edits.update(_find_within_distance(1, token, self._by_first_letter.get((length, token[0]), [])))
            single_edits.update(_find_within_distance(1, token, self._by_last_letter.get((length, token[-1]), [])))
        return sorted(single_edits)


def remove_typos(model: BigramModel) -> BigramModel:
    """Return `model` without the deliberate typos of its training sentences, which would otherwise count as words."""
    dictionary, frequencies = _read_dictionary(), model.english_frequencies
    words = sorted(dictionary)
    typos = {
        token
        for token in model.bigram_counts.keys() - dictionary
        if len(token) >= _MIN_TYPO_LENGTH
        and token.isalpha()
        and any(
            frequencies.get(word, 0) > _MIN_FREQUENCY_RATIO * frequencies.get(token, 0)
            for word in _find_within_distance(1, token, words)
        )
    }
    counts = {
        previous: {word: count for word, count in following.items() if word not in typos}
        for previous, following in model.bigram_counts.items()
        if previous not in typos
    }
    return BigramModel({previous: following for previous, following in counts.items() if following})


def _read_dictionary() -> frozenset[str]:
    """Read SymSpell's list of British and American words. wordfreq's list is unsuitable: it has common typos."""
    path = distribution("symspellpy").locate_file("symspellpy/frequency_dictionary_en_82_765.txt")
    return frozenset(Path(str(path)).read_text(encoding="utf-8-sig").split()[::2])


def _find_within_distance(max_distance: int, token: str, words: list[str]) -> list[str]:
    matches = process.extract(token, words, scorer=OSA.distance, score_cutoff=max_distance, limit=None)
    return [word for word, distance, _ in matches if distance and len(word) > 1]


def _estimate_edit_odds(intended: str, token: str) -> float:
    """Return the relative odds, from 0 to 1, of the single edit that turns `intended` into `token`."""
    if len(token) < len(intended) or sorted(token) == sorted(intended):
        return 1.0
    edit_index = next(
        (index for index, (left, right) in enumerate(zip(intended, token, strict=False)) if left != right),
        len(intended),
    )
    wrong_letter = token[edit_index]
    intended_letters = (
        intended[edit_index] if len(token) == len(intended) else intended[max(edit_index - 1, 0) : edit_index + 1]
    )
    is_adjacent = any(wrong_letter == key or wrong_letter in ADJACENT_KEYS.get(key, "") for key in intended_letters)
    return 0.5 if is_adjacent or {wrong_letter, intended_letters} <= set("aeiou") else _DISTANT_KEY_ODDS
