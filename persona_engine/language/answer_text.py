"""Renders an answer as text, in a style that depends on the persona's traits."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from hashlib import blake2b

from persona_engine.answer import LABELS, NEUTRAL
from persona_engine.language import phrases
from persona_engine.language.choices.option import Option
from persona_engine.language.grammar import lexicon
from persona_engine.language.grammar.contractions import apply_contractions
from persona_engine.language.grammar.negation import negate_statement
from persona_engine.language.grammar.words import (
    FREQUENCY_ADVERBS,
    MODALS,
    NEGATIVES,
    build_word_set,
    capitalize_first,
    contains_any,
    get_word,
    normalize_word,
)
from persona_engine.language.scales.scale import Scale
from persona_engine.language.statement import Statement, is_repeatable
from persona_engine.persona import MAX_SCORE, TRAITS, Persona, get_level

_LOW, _MEDIUM, _HIGH = range(3)
_NON_HABITUAL_WORDS = FREQUENCY_ADVERBS | MODALS | build_word_set("have had was did lot time times most much very")
_BARE_COMPLEMENT = re.compile(r"\b(say|saying|think|believe|suppose|guess|sure) \{\}")
_STYLE_THRESHOLD = 5  # the distance from the scale's midpoint at which a trait affects the style


def render_rating(
    persona: Persona,
    value: int,
    statement: Statement | None,
    question: str,
    scale: Scale | None = None,
    scaled_value: int | None = None,
) -> str:
    """Return the label of `value` and one sentence. With a `scale`, `scaled_value` precedes the label."""
    label, direction = LABELS[value - 1], 0
    if scale is not None and scaled_value is not None:
        direction = scale.get_direction(scaled_value) if value == NEUTRAL else 0
        label = f"{scale.format_value(scaled_value)} ({'close to neutral' if direction else label})"
    clause = statement.text if statement and is_repeatable(statement.text) else None
    # The topic selects the template, so equivalent forms of a question get the same text.
    renderer = _SentenceRenderer(persona, topic=statement.text if statement else question)
    templates, clause = (
        _select_weak_templates(direction, clause) if direction else _select_rating_templates(value, clause)
    )
    return f"{capitalize_first(label)}. {renderer.render_sentence(templates, clause)}"


def render_choice(persona: Persona, option: Option, strength: int) -> str:
    """Return a sentence that prefers `option`. `strength` is 0 (weak), 1 (mild) or 2 (strong)."""
    templates = (phrases.WEAK_ASSERTIONS, phrases.MILD_ASSERTIONS, phrases.STRONG_ASSERTIONS)[strength]
    return _SentenceRenderer(persona, topic=option.statement).render_sentence(templates, option.preference)


def render_explanation(persona: Persona, trait: str, value: int) -> str:
    """Explain the rating `value` by the persona's score on `trait`.

    The text states no direction, because the item can be reverse-keyed or have almost no variance.
    """
    score = persona.scores[TRAITS.index(trait)]
    return (
        f"That question has most to do with {trait}, and my score there is {score} out of {MAX_SCORE}, which is "
        f'{get_level(score)}. My answer, "{LABELS[value - 1]}", comes from my scores and from how people in general '
        "answer questions like it."
    )


def _select_rating_templates(value: int, clause: str | None) -> tuple[phrases.TemplateTable, str]:
    if clause is None:
        return phrases.GENERIC_ANSWERS[value], ""
    if value >= NEUTRAL:
        return (phrases.NEUTRAL_ASSERTIONS, phrases.MILD_ASSERTIONS, phrases.STRONG_ASSERTIONS)[value - NEUTRAL], clause
    if negation := negate_statement(clause):
        return (phrases.STRONG_ASSERTIONS, phrases.MILD_ASSERTIONS)[value - 1], negation
    return (phrases.STRONG_DENIALS, phrases.MILD_DENIALS)[value - 1], clause


def _select_weak_templates(direction: int, clause: str | None) -> tuple[phrases.TemplateTable, str]:
    if clause and direction < 0:
        clause = negate_statement(clause)
    return (phrases.WEAK_ASSERTIONS, clause) if clause else (phrases.GENERIC_WEAK_ANSWERS, "")


def get_style_level(score: int) -> int:
    offset = score - MAX_SCORE // 2
    return _LOW if offset <= -_STYLE_THRESHOLD else _HIGH if offset >= _STYLE_THRESHOLD else _MEDIUM


@dataclass(frozen=True)
class _SentenceRenderer:
    persona: Persona
    topic: str

    def render_sentence(self, templates: phrases.TemplateTable, clause: str) -> str:
        opening = self._select_variant("opening", phrases.OPENINGS[get_style_level(self.persona.agreeableness)])
        closing = self._select_variant("closing", phrases.CLOSINGS[get_style_level(self.persona.extraversion)])
        row, words = templates[get_style_level(self.persona.neuroticism)], clause.split()
        compatible = [
            template for template in row if _is_compatible(template, words) and not (closing and "{}," in template)
        ]
        template = self._select_variant("frame", compatible or row[:1])
        if words and words[0].istitle() and get_word(words, 0) != "i" and lexicon.is_common(get_word(words, 0)):
            clause = clause[0].lower() + clause[1:]
            # Without "that", "I'd say at parties, I dance" is ambiguous.
            if "," in clause:
                template = _BARE_COMPLEMENT.sub(r"\1 that {}", template)
        return capitalize_first(f"{opening}{template.replace('{}', apply_contractions(clause))}{closing}.")

    def _select_variant(self, part: str, variants: Sequence[str]) -> str:
        if get_style_level(self.persona.extraversion) == _LOW:
            variants = sorted(variants, key=len)[:2]
        key = f"{part}|{self.persona.name}|{self.persona.scores}|{self.topic}".encode(errors="replace")
        return variants[int.from_bytes(blake2b(key, digest_size=4).digest(), "big") % len(variants)]


def _is_compatible(template: str, clause: list[str]) -> bool:
    if "whether" in template and (contains_any(clause, NEGATIVES | {"or", "but", "whether"}) or "," in "".join(clause)):
        return False
    # "For the most part" applies only to habits: "I have lied, for the most part" is invalid.
    if template.endswith(("most part", "and large")) and contains_any(clause, _NON_HABITUAL_WORDS):
        return False
    if "{}," in template and "," in "".join(clause):
        return False
    # Avoid a repeated verb, as in "I think I think too much".
    repeated_verbs = {normalize_word(word) for word in clause[:4]} & {"think", "believe", "say", "guess", "suppose"}
    return not repeated_verbs.intersection(re.findall(r"\w+", template))
