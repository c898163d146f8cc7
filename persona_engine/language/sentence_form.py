"""The grammatical form that a sentence was typed in, which restating it in the first person discards."""

import re
from enum import IntEnum

_INTERROGATIVE = re.compile(
    r"(?:(?:are|do|does|did|is|was|were|can|could|would|will|have|has|had|should|might|ca|wo)(?:n't)? "
    r"(?:you|your|it|there|people|others)|how|ever)\b|.*\?$",
    re.IGNORECASE,
)
_SECOND_PERSON = re.compile(r"\byour?\b", re.IGNORECASE)
_FIRST_PERSON_SUBJECT = re.compile(r"(?:i|my)\b", re.IGNORECASE)


class SentenceForm(IntEnum):
    """ "Are you married?" and "I am married" have one restatement, but different forms and so different kinds."""

    VERBATIM = 0  # not restated
    QUESTION = 1
    SECOND_PERSON = 2
    FIRST_PERSON = 3


def detect_form(text: str) -> SentenceForm:
    """Return the form of `text`, which has no framing and can be restated."""
    if _INTERROGATIVE.match(text):
        return SentenceForm.QUESTION
    if _SECOND_PERSON.search(text) and not _FIRST_PERSON_SUBJECT.match(text):
        return SentenceForm.SECOND_PERSON
    return SentenceForm.FIRST_PERSON
