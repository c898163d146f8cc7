"""Finds a scale specification in a question, distinguishes it from other numbers, and removes it."""

import re

from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.words import build_word_set, normalize_word

type Span = tuple[int, int]

_NUMBER_WORDS = "zero one two three four five six seven eight nine ten eleven"
_NUMBERS = {name: number for number, name in enumerate(_NUMBER_WORDS.split())} | {"hundred": 100}
NUMBER = rf"(?:(?:[-+]|minus |plus )?(?:[0-9]{{1,3}}|(?:a |one )?hundred|{'|'.join(_NUMBERS)}))(?!\w|[.:][0-9])"
QUESTION_START = r"(?:how|(?:are|r|do|would|can|have|were|did)(?:n'?t)? (?:you|u)|(?:is|does) (?:it|your)|i|i'?m|am)\b"
_LABEL = r"(?: ?\([^()0-9]{1,30}\))?"
_RANGE = re.compile(
    rf"(?<![\w.:$+-])(?:(?P<first>{NUMBER}){_LABEL} ?(?P<link>[-–—~]|\.{{2,3}}|-?to-?(?![0-9])|to|through|thru|and) ?"
    rf"(?P<last>{NUMBER}){_LABEL}|(?P<points>{NUMBER})[- ]points?(?= (?:likert )?scale| likert)"
    rf"|(?:out of |/|scale of )(?P<top>{NUMBER})(?! ?(?:[-–—(]|to\b|through|thru)))"
    r"(?P<named>(?: point)?(?: likert| rating)? scale| likert)?",
    re.IGNORECASE,
)
_RANGE_PREFIX = re.compile(
    r"(?:\b(?:(?:on|using|with|in) )?(?:an? |the )?(?:likert |rating )?(?P<named>scale)(?: ranging| going)?"
    r"(?: of| from| between|:|,)? ?\(?|\b(?:on|using) (?:an? |the )|\b(?:from|between) )$",
    re.IGNORECASE,
)
_ANSWER = r"(?:yes|no|maybe|true|false|unsure|not sure|sometimes|y|n|t|f)"
_VERBAL_SCALE = re.compile(rf"\b{_ANSWER}(?:(?:,? or |-or-| ?/ ?|, | ){_ANSWER}\b){{1,2}}", re.IGNORECASE)
_SEPARATOR = re.compile(r",? or |-or-| ?/ ?|, |(?<!not) ")
_INSTRUCTION_WORDS = build_word_set(
    "a about all an and answer answers as be below between but by can choose could each every following for from give "
    "i'd i'll if in instead is it item items just let's like likert me must next now number numbers of ok okay on one "
    "only or pick please point put question questions range ranging rate rating reply respond rest say scale score "
    "should simple simply so statement statements straight the them these this to use using want way we where will "
    "with word would you your yourself"
)
_WORDS_REQUIRING_COMPLEMENT = build_word_set(
    "a an the with is are as between simple straight clear of for to than about"
)
_WORDS_BEFORE_COUNTS = build_word_set(
    "times days nights january february march april may june july august september october november december"
)
_QUESTION_START_PATTERN = re.compile(QUESTION_START, re.IGNORECASE)
_RATING = re.compile(r"\b(?:how (?!many|long|often do you (?:work|sleep))|rate|score|rank)", re.IGNORECASE)
_CLAUSE_DELIMITERS = ",:;.!?()[]–—"
_COMMON_MAXIMA = (5, 7, 10, 100)
_MAX_POINTS = 11
_LOOKBEHIND_CHARACTERS = 80


def parse_number(text: str) -> int:
    last = text.lower().split()[-1].lstrip("+-")
    magnitude = int(last) if last.isdecimal() else _NUMBERS.get(last, 0)
    return -magnitude if text.lower().startswith(("-", "minus")) else magnitude


def find_range(text: str, anchors: list[Span]) -> tuple[int, int, Span] | None:
    """Return the lowest point, the highest point and the span of a numeric scale in `text`, or None."""
    for match in _RANGE.finditer(text):
        if match["first"]:
            low, high = sorted((parse_number(match["first"]), parse_number(match["last"])))
        else:
            high = parse_number(match["points"] or match["top"])
            low = 0 if match["top"] and high in (10, 100) else 1
        prefix = _RANGE_PREFIX.search(text, max(0, match.start() - _LOOKBEHIND_CHARACTERS), match.start())
        start, end = prefix.start() if prefix else match.start(), match.end()
        if not 0 < high - low <= 100:
            continue
        if (match["link"] or "").lower() == "and" and not (prefix and "between" in prefix[0].lower()):
            continue
        if match["named"] or (prefix and prefix["named"]) or match[0].lower().startswith("scale"):
            return low, high, (start, end)
        is_common_range = low in (0, 1, -high) and (high - low < _MAX_POINTS or high == 100) and (low, high) != (1, 2)
        has_anchor = any(end <= anchor_start <= end + 12 or start <= anchor_start < end for anchor_start, _ in anchors)
        if is_common_range and (has_anchor or _is_parenthetical(text, start, end, high in _COMMON_MAXIMA)):
            return low, high, (start, end)
    return None


def find_verbal_scale(text: str) -> tuple[tuple[str, ...], Span] | None:
    """Return the labels of a scale such as "yes or no", in ascending order of agreement, and its span, or None."""
    for match in _VERBAL_SCALE.finditer(text):
        labels = _SEPARATOR.split(match[0].lower())
        initials = {word[0] for word in labels if word not in ("not sure", "unsure", "maybe", "sometimes")}
        endpoints = ("No", "Yes") if initials == {"y", "n"} else ("False", "True") if initials == {"t", "f"} else None
        is_option_list = "or" in match[0].lower() or "/" in match[0] or len(labels) == 3
        if endpoints and is_option_list and _is_parenthetical(text, *match.span(), is_common_scale=True):
            middle = [word.capitalize() for word in labels if word in ("not sure", "unsure", "maybe", "sometimes")]
            return (endpoints[0], *middle, endpoints[1]), match.span()
    return None


def _is_parenthetical(text: str, start: int, end: int, is_common_scale: bool) -> bool:
    """Return whether `text[start:end]` is outside the question's syntax, unlike "1-5" in "I sleep 1-5 hours"."""
    before, after = text[:start].rstrip(), text[end:].lstrip()
    previous = normalize_word(before.rpartition(" ")[2])
    is_clause_start = _find_instruction_start(text, start) is not None
    if _QUESTION_START_PATTERN.match(after):
        return is_clause_start or (
            is_common_scale and previous not in _WORDS_REQUIRING_COMPLEMENT and not lexicon.get_infinitive(previous)
        )
    if is_clause_start:
        return _find_instruction_end(text, end) is not None or bool(_RATING.search(before))
    is_count = previous.isdecimal() or previous in _NUMBERS or previous in _WORDS_BEFORE_COUNTS
    if after.strip("?.! ") or is_count or previous in _WORDS_REQUIRING_COMPLEMENT:
        return False
    if text[start : start + 1].lower() in "yt" and previous not in ("say", "saying", "answer", "answering"):
        return True
    is_governed = (
        lexicon.get_infinitive(previous) and not lexicon.is_adjective(previous) and not lexicon.is_plural(previous)
    )
    return bool(_RATING.search(before)) or (is_common_scale and not is_governed)


def _find_instruction_start(text: str, start: int) -> int | None:
    """Return the clause's start index if it has only instruction words ("please answer with") before `start`."""
    while start > 0:
        before = text[:start].rstrip()
        if not before or before[-1] in _CLAUSE_DELIMITERS or before.endswith(" -"):
            break
        word = re.split(r"[ (\[]", before[-_LOOKBEHIND_CHARACTERS:])[-1]
        if word.lower() not in _INSTRUCTION_WORDS:
            return None
        start = len(before) - len(word)
    return start


def _find_instruction_end(text: str, end: int) -> int | None:
    """Return the clause's end index if it has only instruction words ("for the next questions") after `end`."""
    for word in re.finditer(r"[\w']+|\S", text[end:]):
        if word[0] in _CLAUSE_DELIMITERS or word[0] == "-":
            return end + word.start()
        if word[0].lower() not in _INSTRUCTION_WORDS:
            return None
    return len(text)


def remove_spans(text: str, spans: list[Span]) -> str:
    """Return `text` without `spans`, the adjacent instruction words and the delimiting punctuation."""
    remainders, position = [], 0
    for start, end in sorted(spans):
        clause_start, clause_end = _find_instruction_start(text, start), _find_instruction_end(text, end)
        remainders.append(text[position : start if clause_start is None else max(clause_start, position)])
        position = max(position, end if clause_end is None or clause_start is None else clause_end)
    remainders.append(text[position:])
    pieces = [piece.strip(" ,:;-–—").lstrip(")].!?,:; -–—").rstrip("([ ,:;") for piece in remainders]
    question = " ".join(
        piece for piece in pieces if not all(normalize_word(word) in _INSTRUCTION_WORDS for word in piece.split())
    )
    if not any(character.isalpha() for character in question):
        return ""
    return question + "?" if text.endswith("?") and question[-1] not in ".?!" else question
