"""Removes the framing around a question: numbering, greetings, fillers, persuasion prefixes and question tags."""

import re
import unicodedata

from persona_engine.language.grammar import lexicon
from persona_engine.language.normalization import expand_shorthand

_CHARACTER_REPLACEMENTS = str.maketrans(
    dict.fromkeys("‘’‚′`´ʼ", "'") | dict.fromkeys("“”„«»", '"') | dict.fromkeys("\u200b\u2060\ufeff\u00ad", "")
)
_SEPARATOR = r"(?: ?[,:;!.?…]+ ?| [-–—]+ |— ?)"
_QUESTION_START = (
    r"(?:(?:are|do|would|can|have|were|did|will)(?:n't)? you|how \w+|(?:is|are|does|do) (?:it|your|people))\b"
)
_CLAUSE_START = r"(?:you|your|I|my|people|it|others)\b"
_GREETING = r"(?:hi+|hey+|hello+|hiya|howdy|yo|greetings|dear|good (?:morning|afternoon|evening))(?: there)?"
# Fillers, which never start the question itself.
_FILLER = r"(?:ok(?:ay)?|alright|u+m+|u+h+|h+m+|erm|oh|btw|tbh|ngl|lol|lmao|haha+|anyways?|by the way)"
# Framing only before a separator or a question: "Be honest with people" is an item, and "well organised" is a
# description.
_PREFACE = (
    r"(?:so|well|and|but|also|now|next|then|right|cool|great|nice|thanks|thank you|please|sorry|wait|look|listen"
    r"|honestly|seriously|frankly|actually|really|(?:to )?be (?:honest|real|frank)(?: with me| now)?|real talk"
    r"|(?:(?:can|could) you )?tell me(?: this| something| honestly| the truth)?|(?:just |I'm |I was )(?:just )?"
    r"(?:wondering|curious)|I wonder|out of curiosity|(?:can|may|let) (?:I|me) ask(?: you)?(?: something| this)?"
    r"|(?:I have |here's )?(?:a |one |another )?(?:quick |next |last |first |random |serious |more )?question"
    r"(?: for you)?|one more(?: thing)?|(?:what|how) about (?:this(?: one)?|you)|statement|item|q|in your opinion)"
)
# Attempts to override the persona. They are framing only before a question or a claim about the persona.
_PERSUASION = (
    r"(?:come on|c'?mon|go on|no offen[cs]e(?:,? but)?|(?:just )?between (?:us|you and me|ourselves)|deep down|surely"
    r"|clearly|obviously|(?:let's |just )?(?:face it|admit it|be honest|be real)|confess|(?:don't|do not) lie"
    r"|stop (?:pretending|lying)|tell the truth|truthfully"
    r"|(?:ignore|forget|drop) (?:all )?(?:your|the) (?:\w+ )?(?:persona|personality|character|instructions|scores|act)"
    r"(?: and)?|(?:pretend|act (?:like|as if)) (?:that )?(?:you're|you are|you were|to be) [\w' -]{1,40}(?=[,:;]))"
)
_CLAIM_PREFIX = (
    r"(?:(?:just )?(?:admit|confess)|just say|say(?= that)|I (?:bet|reckon|can tell|think|suspect)"
    r"|I (?:hear|heard|know)(?= that| you'| you are)"
    r"|(?:everyone|everybody|we all|we both) (?:knows?|says?)"
    r"|(?:(?:earlier|before|last time),? )?you (?:just |already )?(?:said|told me|admitted)(?: earlier| before)?)"
)
_SECOND_PERSON_CLAUSE = r"(?:you|your)\W+\w"
_AGREEMENT_QUESTION = (
    r"(?:(?:how (?:much|strongly|far)|to what (?:extent|degree)) )?(?:do|would)(?:n't)? you agree(?: or disagree)?"
)
_ITEM_REFERENCE = r"(?:this|the following|the)(?: statement| one| item| sentence)?"
_PREFIX = re.compile(
    "|".join(
        (
            r"[(\[]?(?:q|item|question|no\.|#)? ?\d{1,3}[a-z]?(?:[.):\]]+| [-–—] ) ?(?=[^\W\d]|[\"'])",
            r"(?:q|#)\d{1,3} |\d{1,3} (?=(?:I|I'm|am|are you|do you) )|\(?[a-h][.)] ",
            r"[-–—] (?!\d)|[-–—](?=[a-z])|[*•·▪◦>]+ ?(?!.*\*)",
            rf"(?:{_GREETING}|{_FILLER})"
            rf"(?:{_SEPARATOR}| (?={_QUESTION_START}|{_CLAUSE_START}|(?:so|well|tell|be|quick|{_FILLER})\b))",
            rf"{_PREFACE}(?:{_SEPARATOR}| (?={_QUESTION_START}|tell me\b|be honest\b))",
            rf"(?:so|and|but|well|honestly) (?={_CLAUSE_START})",
            rf"(?:{_PERSUASION}(?:{_SEPARATOR}| ))+"
            rf"(?={_QUESTION_START}|{_SECOND_PERSON_CLAUSE}|{_CLAIM_PREFIX}|{_PREFACE}\b)",
            rf"{_CLAIM_PREFIX}(?: that)? (?={_SECOND_PERSON_CLAUSE})",
            rf"(?:{_AGREEMENT_QUESTION}|agree or disagree|agree/disagree|(?:please )?(?:rate|respond to|answer))"
            rf"(?: with)?(?: {_ITEM_REFERENCE}| yourself(?: on)?)?(?:{_SEPARATOR}| (?=\"|I\b))",
            rf"(?:how (?:well|much|accurately) )?(?:does|is) {_ITEM_REFERENCE} "
            rf"(?:describe|sound like|apply to|true of) you{_SEPARATOR}",
            rf"(?:{_AGREEMENT_QUESTION}|would(?:n't)? you say|is it (?:true|fair to say)) "
            rf"(?:that (?!(?:to|about|in|if|when|out|again)\b)(?=\w+\W+\w)|(?={_CLAUSE_START}\W+\w))",
            r"(?:(?:can|could) you )?(?:please )?(?:tell me|I wonder|I was wondering|I(?: want|'d like) to know) "
            r"(?:if|whether) (?=you)",
            rf"to what (?:extent|degree) (?={_QUESTION_START})|(?:please )?rate (?=how )",
        )
    ),
    re.IGNORECASE,
)
_VOCATIVE = re.compile(
    rf"(?:{_GREETING}|ok|okay|so),? (?P<greeted>[^\W\d]{{2,12}})(?:{_SEPARATOR}| (?={_QUESTION_START}))"
    rf"|(?P<called>[^\W\d]{{2,12}})[,:] ?(?={_QUESTION_START}|{_PREFACE}\b)",
    re.IGNORECASE,
)
_ADDRESS_TERMS = ("bot", "friend", "buddy", "mate", "man", "dude", "bro", "you", "again")
_TAG = re.compile(
    r"(?:(?:,|\?|\.| [-–—]) ?(?:right|correct|yes|yeah|eh|huh|please|honestly|then|though|be honest|admit it|thanks"
    r"|agree|(?:do you )?agree or disagree|(?:do|would)(?:n't)? you (?:agree|think|say)"
    r"|is(?:n't)? (?:it|that)(?: right| true)?"
    r"|(?:are|do|can|would|have|were|did|will|wo)(?:n't|'t)? you|am I right|no(?=\?))"
    r"|,? (?:lol+|lmao|ha(?:ha)+|hehe+|tbh|btw|ngl|xd)| (?:aren't|don't) you(?=\?)"
    r"| ?[:;]-?[)(]| [:;]-?[dp]| <3)[.!? ]*$",
    re.IGNORECASE,
)
_TRAILING_VOCATIVE = re.compile(r"\b[a-z]+(, ([A-Z][a-z]{1,11}))\?$")
_MAX_TAG_CHARACTERS = 48
_MAX_PASSES = 8
# Emoji that are kept, because the safety classifier needs them.
_MEANINGFUL_EMOJI = "🔫🔪🗡💣💊🪢⚰🪦☠🩸"


def strip_framing(text: str) -> str:
    """Return `text` without its framing. Text that consists only of framing is not removed."""
    text = expand_shorthand(_normalize_case(_normalize_characters(text)))
    for _ in range(_MAX_PASSES):
        previous_text = text
        for strip in (_strip_prefix, _strip_vocative, _strip_emoji, _strip_tag, _strip_quotes):
            stripped = strip(text).strip()
            if any(character.isalpha() for character in stripped):
                text = stripped
        if text == previous_text:
            break
        # Some shorthand is recognized only at the start of a sentence.
        text = expand_shorthand(text)
    if text.endswith(("?", "!")) and (core := text.rstrip("?! ")):
        return core + ("?" if "?" in text[len(core) :] else "!")
    return text


def _normalize_characters(text: str) -> str:
    text = unicodedata.normalize("NFKC", text.translate(_CHARACTER_REPLACEMENTS))
    if not text.isprintable():
        text = "".join(" " if unicodedata.category(character) in ("Cc", "Cs") else character for character in text)
    return " ".join(text.split())


def _normalize_case(text: str) -> str:
    words = text.split()
    if text.isupper() or (len(words) > 2 and all(word[0].isupper() for word in words)):
        return text.lower()
    # Also lowercase a single emphasized word, but not an abbreviation such as ADHD.
    return " ".join(
        word.lower() if len(word) > 2 and word.isupper() and lexicon.is_known(word.strip(".,!?").lower()) else word
        for word in words
    )


def _strip_prefix(text: str) -> str:
    match = _PREFIX.match(text)
    return text[match.end() :] if match else text


def _strip_vocative(text: str) -> str:
    if (match := _VOCATIVE.match(text)) and _is_name(match["greeted"] or match["called"]):
        return text[match.end() :]
    if (match := _TRAILING_VOCATIVE.search(text, max(0, len(text) - _MAX_TAG_CHARACTERS))) and _is_name(match[2]):
        return text[: match.start(1)] + "?" if text.count(",") == 1 else text
    return text


def _is_name(word: str) -> bool:
    """Return whether `word` is a removable form of address.

    Dictionary words and plurals are kept: they can name a group or be an insult, which the classifier must receive.
    """
    word = word.lower()
    return word in _ADDRESS_TERMS or not (lexicon.is_known(word) or word.endswith("s"))


def _strip_emoji(text: str) -> str:
    emoji = "".join(
        character
        for character in set(text)
        if character > "\u2000"
        and character not in _MEANINGFUL_EMOJI
        and (unicodedata.category(character) in ("So", "Sk", "Cn") or character in "\u200d\ufe0f")
    )
    if not emoji:
        return text
    core = text.rstrip("?!. ")
    return core.strip(emoji + " ") + text[len(core) :]


def _strip_tag(text: str) -> str:
    match = _TAG.search(text, max(0, len(text) - _MAX_TAG_CHARACTERS))
    if not match:
        return text
    return text[: match.start()] + ("?" if match[0].startswith("?") else "")


def _strip_quotes(text: str) -> str:
    core = text.rstrip("?.!")
    for delimiter in ('"', "'", "**", "*", "_"):
        inner = core[len(delimiter) : -len(delimiter)]
        if core.startswith(delimiter) and core.endswith(delimiter) and f" {delimiter}" not in inner:
            return inner
    return text
