"""Normalizes, matches and quotes names."""

import unicodedata
from collections.abc import Iterable
from difflib import get_close_matches
from hashlib import sha256

MAX_NAME_LENGTH = 64


def normalize_name(name: str) -> str:
    """Return `name` case-folded, in Unicode form NFKC, with its whitespace collapsed."""
    case_folded = unicodedata.normalize("NFKD", name).casefold()
    return " ".join(unicodedata.normalize("NFKC", case_folded).split())


def hash_name(name: str) -> str:
    """Return the lookup key for `name`. A hash is independent of collation: MySQL's equates Zoe and Zoë."""
    return sha256(normalize_name(name).encode(errors="surrogatepass")).hexdigest()


def find_closest_match(name: str, candidates: Iterable[str]) -> str | None:
    by_normalized_name = {normalize_name(candidate): candidate for candidate in candidates}
    matches = get_close_matches(normalize_name(name[: MAX_NAME_LENGTH * 2]), by_normalized_name, n=1)
    return by_normalized_name[matches[0]] if matches else None


def suggest_match(name: str, candidates: Iterable[str]) -> str | None:
    """Return a "Did you mean" remedy for `name`, or None if no candidate is close."""
    match = find_closest_match(name, candidates)
    return match and f"Did you mean `{match}`?"


def quote_text(text: str) -> str:
    """Return user input truncated and escaped for an error message."""
    return repr(text if len(text) <= MAX_NAME_LENGTH else text[:MAX_NAME_LENGTH] + "...")
