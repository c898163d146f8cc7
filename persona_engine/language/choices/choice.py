"""Parses either-or questions: "Would you rather go out or read?", "Are you tidy or messy?"."""

import re

from persona_engine.language.choices.alternatives import (
    add_shared_object,
    add_shared_prefix,
    are_near_synonyms,
    is_verb_phrase,
)
from persona_engine.language.choices.option import (
    STEM,
    Option,
    build_option,
    build_preference_option,
    is_adjective_phrase,
    is_person_noun,
)
from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.contractions import expand_contractions
from persona_engine.language.grammar.first_person import SOMEONE_WHO, split_introductory_phrase, to_first_person
from persona_engine.language.grammar.pronouns import from_third_person, swap_speakers
from persona_engine.language.grammar.words import (
    AUXILIARIES,
    NEGATIVES,
    PREPOSITIONS,
    QUESTION_WORDS,
    SUBORDINATORS,
    build_word_set,
    capitalize_first,
    contains_any,
    get_word,
    is_plain_text,
)

_ARE_YOU_SOMEONE = re.compile(f"are you {SOMEONE_WHO}", re.IGNORECASE)
_OR = re.compile(r",? (?:or|vs\.?|versus) ", re.IGNORECASE)
_OR_BETWEEN_CLAUSES = re.compile(r",? or (?=(?:are|do|would|can|does|is) (?:you|your|it)\b)", re.IGNORECASE)
_TWO_ADJECTIVES = re.compile(r"((?:is|are) your (?:\w+ ){1,3})(\w+) or (\w+)", re.IGNORECASE)
_NON_OPTION = re.compile(r"(?:not|no|what|something|anything|so|false|disagree|less|more|two)$|(?:not|other) ", re.I)
_TRAILING_COMPARATIVE = re.compile(r" (?:more|better|best)$")
# These words make the "or" inclusive: "Do you ever feel sad or lonely?" asks whether either is true.
_INCLUSIVE_OR_MARKERS = NEGATIVES | build_word_set("ever often sometimes always frequently any either")
_PREFERENCE_VERBS = build_word_set("like love enjoy value trust")
_MAX_BARE_OPTION_WORDS = 4


def find_choice(text: str) -> tuple[Option, Option] | None:
    """Return the options of `text`, which must be the output of `strip_framing`, or None unless it has exactly two."""
    if not _OR.search(text):
        return None
    words = expand_contractions(text.rstrip(" .!?")).split()
    introduction, main_clause = split_introductory_phrase(words)
    question = _to_direct_question(" ".join(main_clause))
    operands = _OR_BETWEEN_CLAUSES.split(question)
    if len(operands) == 2:
        options = _parse_clause_options(*operands)
    else:
        options = _parse_adjective_options(question) or _parse_phrase_options(question, is_question=text.endswith("?"))
    if not options or options[0].text.lower() == options[1].text.lower():
        return None
    context = " ".join(swap_speakers(introduction))
    return _finalize_option(options[0], context, "first"), _finalize_option(options[1], context, "second")


def _to_direct_question(question: str) -> str:
    """Convert "are you someone who plans or improvises" to "do you plan or improvise"."""
    if not (match := _ARE_YOU_SOMEONE.match(question)):
        return question
    predicate = swap_speakers(["I", *from_third_person(question[match.end() :].split())])[1:]
    return " ".join(["are", "you", *predicate[1:]] if get_word(predicate, 0) == "are" else ["do", "you", *predicate])


def _finalize_option(option: Option, context: str, ordinal: str) -> Option:
    statement = capitalize_first(f"{context} {option.statement}".strip())
    preference = option.preference if is_plain_text(option.preference) else f"I would take the {ordinal} one"
    return Option(option.text, statement, preference)


def _parse_clause_options(first: str, second: str) -> list[Option] | None:
    """Parse two complete questions, as in "are you tidy or do you leave things lying around"."""
    if re.fullmatch(r"\w+ you not|.* just .* me", second, re.IGNORECASE):
        return None
    options = []
    for operand in (first, second):
        stem = STEM.match(operand)
        if stem and (stem["rather"] or stem["prefer"] or stem["are"]):
            options.append(build_option(stem, operand[stem.end() :].split()))
        elif statement := to_first_person(operand + "?"):
            options.append(Option(operand[stem.end() :] if stem else operand, statement, statement))
    return options if len(options) == 2 else None


def _parse_adjective_options(question: str) -> list[Option] | None:
    """Parse two predicate adjectives, as in "is your desk tidy or messy"."""
    match = _TWO_ADJECTIVES.fullmatch(question)
    if (
        not match
        or not (is_adjective_phrase([match[2]]) and is_adjective_phrase([match[3]]))
        or are_near_synonyms([match[2]], [match[3]])
    ):
        return None
    statements = [(adjective, to_first_person(f"{match[1]}{adjective}?")) for adjective in (match[2], match[3])]
    options = [Option(adjective, statement, statement) for adjective, statement in statements if statement]
    return options if len(options) == 2 else None


def _parse_phrase_options(question: str, is_question: bool) -> list[Option] | None:
    stem = STEM.match(question)
    operands = _OR.split(question[stem.end() :] if stem else question)
    if len(operands) != 2 or "," in operands[0] or "?" in operands[0] or _NON_OPTION.match(operands[1]):
        return None
    comparative = _TRAILING_COMPARATIVE.search(operands[1])
    first, second = operands[0].split(), operands[1][: comparative.start() if comparative else None].split()
    if not first or not second or not _is_exclusive_choice(stem, first, second, bool(comparative), is_question):
        return None
    first = add_shared_object(first, second)
    if (
        stem
        and stem["do"]
        and get_word(first, 0) in _PREFERENCE_VERBS
        and (len(second) == 1 or not is_verb_phrase(second, first))
    ):
        verb, first = first[0], first[1:]
        return (
            [
                build_preference_option(operand, verb)
                for operand in (first, add_shared_prefix(second, first, expects_verb=False))
            ]
            if first
            else None
        )
    if stem and stem["more"]:
        second = re.sub(r"^more (?:of )?", "", " ".join(second)).split()
    # In "a cat or a dog person", both options share the last word.
    if second[-1] == "person" and len(first) == 2 and lexicon.is_noun(first[1]) and not is_person_noun(first[1]):
        first = [*first, "person"]
    expects_verb = bool(stem and (stem["rather"] or stem["do"]) and not stem["be"])
    return [build_option(stem, first), build_option(stem, add_shared_prefix(second, first, expects_verb))]


def _is_exclusive_choice(
    stem: re.Match[str] | None, first: list[str], second: list[str], has_comparative: bool, is_question: bool
) -> bool:
    if stem is None:
        is_short = max(len(first), len(second)) <= (_MAX_BARE_OPTION_WORDS if is_question else 1)
        is_sentence = contains_any(first + second, AUXILIARIES | QUESTION_WORDS | build_word_set("i you me my"))
        return is_short and not is_sentence and not are_near_synonyms(first, second)
    if stem[0].lower().startswith("you") and not is_question:
        return False
    if not (stem["are"] or stem["do"]):
        # In "Do you prefer tea or coffee to water?", the "or" does not separate the options.
        return "than" not in second and not (stem["prefer"] and "to" in second[1:-1] and get_word(first, 0) != "to")
    if (
        get_word(first, 0) == "easily"
        or contains_any(first, _INCLUSIVE_OR_MARKERS | SUBORDINATORS | QUESTION_WORDS | {"that"})
        or are_near_synonyms(first, second)
    ):
        return False
    if has_comparative or stem["more"] or contains_any(first, build_word_set("more better best")):
        return True
    if stem["are"]:
        # In "afraid of spiders or snakes", the "or" belongs to the preposition.
        return (
            not contains_any(first[1:], PREPOSITIONS)
            or get_word(second, 0) in PREPOSITIONS
            or is_adjective_phrase(second)
        )
    if get_word(first, 0) in _PREFERENCE_VERBS | {"hate", "dislike"} and len(first) > _MAX_BARE_OPTION_WORDS:
        return False
    if is_verb_phrase(second, first):
        return not any(
            get_word(first, i) == "to" and lexicon.is_base_verb(get_word(first, i + 1)) for i in range(2, len(first))
        )
    is_adverbial = get_word(second, 0) in PREPOSITIONS | {"your", "alone", "late", "early"} or lexicon.is_adverb(
        get_word(second, 0)
    )
    return is_adverbial or get_word(first, 0) in _PREFERENCE_VERBS
