"""Builds each `Reply`: its name, template variables, buttons and details. The text is in `language.bot_lines`."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from persona_engine.answer import LABELS, Answer
from persona_engine.dialogue.messages import Button, ItemResponse, Reply
from persona_engine.dialogue.state import Explanation
from persona_engine.ipip50 import SHORT_TEST
from persona_engine.language import bot_lines
from persona_engine.language.answer_text import render_explanation
from persona_engine.language.requests import Request
from persona_engine.persona import FALLBACK_PERSONA, TRAITS, Persona
from persona_engine.population.norms import percentile
from persona_engine.storage.names import quote_text

_START_TEST_BUTTON = Button(bot_lines.START_TEST_TITLE, Request.TEST)
_LEAVE_TEST_BUTTON = Button(bot_lines.LEAVE_TEST_TITLE, Request.LEAVE_TEST)
_MIRROR_BUTTON = Button(bot_lines.MIRROR_TITLE, Request.MIRROR)

HELP = Reply("help", bot_lines.HELP)
GOODBYE = Reply("goodbye", bot_lines.GOODBYE, kind="small_talk")
NO_RATING = Reply("no_rating", bot_lines.NO_RATING)
NO_PERSONAS = Reply("no_personas", bot_lines.NO_PERSONAS)
NO_DATABASE = Reply("no_database", bot_lines.NO_DATABASE)
FAILED = Reply("failed", bot_lines.FAILED)
TEST_START = Reply("test_start", bot_lines.TEST_START)
TEST_HINT = Reply("test_hint", bot_lines.TEST_HINT)
TEST_STALE = Reply("test_stale", bot_lines.TEST_STALE)
TEST_LEFT = Reply("test_left", bot_lines.TEST_LEFT)
NO_TEST = Reply("no_test", bot_lines.NO_TEST)
NO_SCORES = Reply("no_scores", bot_lines.NO_SCORES, buttons=(_START_TEST_BUTTON,))
MIRRORING = Reply("mirroring", bot_lines.MIRRORING)


def build_rating(answer: Answer) -> Reply:
    variables: dict[str, object] = {"question": bot_lines.to_single_line(answer.question), "trait": answer.trait}
    if answer.choice:  # `answer.value` is then a position between two options, and not a level of agreement
        variables["choice"] = answer.choice
        return Reply("choice", answer.text, kind="rating", answer=answer, variables=variables)
    rating = {"value": answer.value, "label": answer.label, "trait": answer.trait}
    variables |= {**rating, "scaled_value": answer.value if answer.scaled_value is None else answer.scaled_value}
    details = {"persona_rating": rating}
    return Reply("answer", answer.text, kind="rating", answer=answer, variables=variables, details=details)


def build_explanations(explanation: Explanation, speaker: Persona) -> list[Reply]:
    scores = dict(zip(TRAITS, explanation.scores, strict=True))
    snapshot = replace(FALLBACK_PERSONA, **scores)  # type: ignore[arg-type]
    prefix = ""
    if explanation.persona != speaker.name:
        prefix = bot_lines.format_other_persona_prefix(explanation.persona)
    elif snapshot.scores != speaker.scores:
        prefix = bot_lines.SCORES_CHANGED_PREFIX
    replies = []
    for rating in explanation.answers:
        trait, value = rating.trait, rating.value
        question_prefix = bot_lines.format_question_prefix(rating.question) if rating.question else ""
        text = prefix + question_prefix + render_explanation(snapshot, trait, value)
        variables = {"trait": trait, "score": scores[trait], "value": value, "label": LABELS[value - 1]}
        replies.append(Reply("why", text, variables=variables))
    return replies


def build_greeting(persona: Persona) -> Reply:
    return Reply("greet", bot_lines.format_greeting(persona), kind="small_talk")


def build_introduction(persona: Persona) -> Reply:
    scores = dict(zip(TRAITS, persona.scores, strict=True))
    variables = {**scores, "description": bot_lines.format_description(persona)}
    return Reply("who", bot_lines.format_introduction(persona), variables=variables, details={"persona_scores": scores})


def build_switch_notice(persona: Persona) -> Reply:
    variables = {"description": bot_lines.format_description(persona)}
    return Reply("switched", bot_lines.format_switch_notice(persona), variables=variables)


def build_unknown_notice(name: str) -> Reply:
    variables = {"name": bot_lines.to_single_line(name)}
    return Reply("unknown", bot_lines.format_unknown_notice(quote_text(name)), variables=variables, is_prefix=True)


def build_unavailable_notice(name: str) -> Reply:
    return Reply("gone", bot_lines.format_unavailable_notice(name), variables={"name": name}, is_prefix=True)


def build_persona_list(personas: Sequence[Persona], total_count: int) -> Reply:
    if not personas:
        return NO_PERSONAS
    lines = bot_lines.format_persona_lines(personas, total_count)
    variables = {"personas": lines, "count": total_count}
    return Reply("list", bot_lines.format_persona_list(lines, personas[0].name), variables=variables)


def build_test_item(number: int) -> Reply:
    """Each button carries `number`, so that a stale button cannot answer a later item."""
    statement = SHORT_TEST[number - 1].text
    buttons = [
        Button(label.capitalize(), Request.TEST, ItemResponse(number, value))
        for value, label in enumerate(LABELS, start=1)
    ]
    return Reply(
        "test_item",
        bot_lines.format_test_item(number, statement),
        variables={"number": number, "total": len(SHORT_TEST), "statement": statement},
        buttons=(*buttons, _LEAVE_TEST_BUTTON),
    )


def build_own_scores(scores: Mapping[str, int]) -> Reply:
    return _build_scores("own_scores", bot_lines.OWN_SCORES_HEADING, scores)


def build_visitor_scores(scores: Mapping[str, int], *, offer_mirror: bool) -> Reply:
    reply = _build_scores("visitor_scores", bot_lines.VISITOR_SCORES_HEADING, scores)
    if not offer_mirror:
        return reply
    return replace(reply, text=f"{reply.text}\n{bot_lines.MIRROR_OFFER}", buttons=(_MIRROR_BUTTON,))


def _build_scores(name: str, heading: str, scores: Mapping[str, int]) -> Reply:
    lines = bot_lines.format_score_lines(scores, {trait: percentile(trait, scores[trait]) for trait in TRAITS})
    details = {"persona_scores": dict(scores)}
    return Reply(name, f"{heading}\n{lines}", variables={**scores, "scores": lines}, details=details)
