"""The English text of the bot's own replies. A persona's answers to questions are generated in `answer_text`."""

from collections.abc import Mapping, Sequence

from persona_engine.ipip50 import IPIP50, SHORT_TEST
from persona_engine.persona import MAX_SCORE, TRAITS, Persona

_EXAMPLE_PROMPT = 'Ask me what I\'m like, such as "Do you enjoy parties?"'
_TEST_INSTRUCTIONS = 'Press a button, or type a number from 1 (disagree) to 5 (agree). Say "stop" to leave.'

HELP = (
    "I answer questions about my personality, on five points from disagree to agree.\n"
    '- Ask "Do you enjoy parties?", or give me a statement: "I worry about things."\n'
    '- Name a scale or offer a choice: "From 1 to 7, how tidy are you?"\n'
    '- Say "why?" for the trait and score behind my last answer.\n'
    '- Say "take the test" to have me fill in the IPIP-50, or "test me" for your own scores.\n'
    '- Say "list personas", or "switch to" and a name, to talk to someone else.'
)
GOODBYE = "Goodbye, and thanks for the chat."
NO_RATING = f"I have no rating to explain just now. {_EXAMPLE_PROMPT}"
NO_PERSONAS = "There is no persona to talk to. The bot's admin can add one with: persona import FILE"
NO_DATABASE = "I can't reach the persona database just now. Please try again in a moment."
FAILED = "Something went wrong on my side, so I can't answer that. Please try again."
SCORES_CHANGED_PREFIX = "My scores have changed since. At the time, I would have said: "

TEST_START = f"Here are {len(SHORT_TEST)} statements. Do they describe you? {_TEST_INSTRUCTIONS}"
TEST_HINT = f"I didn't catch that as an answer. {_TEST_INSTRUCTIONS}"
TEST_STALE = "That button is for another statement, so I haven't counted it."
TEST_LEFT = 'You\'ve left the test. Say "test me" to start again.'
NO_TEST = 'There is no test under way. Say "test me" to start one.'
NO_SCORES = 'I don\'t know your scores yet. Say "test me" for a short test.'
OWN_SCORES_HEADING = f"I filled in all {len(IPIP50)} items of the IPIP-50. My scores:"
VISITOR_SCORES_HEADING = "Your scores, which are rough, since the test is short:"

MIRROR_NAME = "Mirror"
MIRROR_DESCRIPTION = "A persona with your own five scores."
MIRROR_OFFER = 'Say "mirror me", and I\'ll take on your personality.'
MIRRORING = f'I now have your scores, in this conversation only. {_EXAMPLE_PROMPT} To end it, say "stop mirroring".'

# Each title also matches its request's pattern, so typing it has the effect of pressing the button.
START_TEST_TITLE = "Test me"
LEAVE_TEST_TITLE = "Leave the test"
MIRROR_TITLE = "Mirror me"


def format_greeting(persona: Persona) -> str:
    return f"Hello, I'm {persona.name}. {_EXAMPLE_PROMPT}"


def format_introduction(persona: Persona) -> str:
    scores = ", ".join(f"{trait} {score}" for trait, score in zip(TRAITS, persona.scores, strict=True))
    opening = f"I'm {persona.name}, a bot with a personality. {format_description(persona)}".strip()
    return f"{opening} My scores out of {MAX_SCORE}: {scores}."


def format_switch_notice(persona: Persona) -> str:
    return f"You're now talking to {persona.name}. {format_description(persona)}".strip()


def format_unknown_notice(quoted_name: str) -> str:
    return f"There is no persona named {quoted_name}."


def format_unavailable_notice(name: str) -> str:
    return f"{name} is no longer available."


def format_persona_lines(personas: Sequence[Persona], total_count: int) -> str:
    lines = [f"- {persona.name}: {format_description(persona)}".rstrip(": ") for persona in personas]
    if total_count > len(personas):
        lines.append(f"- and {total_count - len(personas):,} more")
    return "\n".join(lines)


def format_persona_list(persona_lines: str, example_name: str) -> str:
    return f'You can talk to:\n{persona_lines}\nTo choose one, say "switch to {example_name}".'


def format_other_persona_prefix(name: str) -> str:
    return f"That answer was {name}'s, who would say: "


def format_question_prefix(question: str) -> str:
    return f'You asked "{to_single_line(question)}" '


def format_test_item(number: int, statement: str) -> str:
    return f"{number} of {len(SHORT_TEST)}: {statement}"


def format_score_lines(scores: Mapping[str, int], percentiles: Mapping[str, int]) -> str:
    return "\n".join(
        f"- {trait.capitalize()}: {scores[trait]} out of {MAX_SCORE}, higher than about {percentiles[trait]}% of people"
        for trait in TRAITS
    )


def format_description(persona: Persona) -> str:
    """Return the description on one line, with final punctuation."""
    description = to_single_line(persona.description)
    return f"{description}." if description[-1:].isalnum() else description


def to_single_line(text: str) -> str:
    """Collapse whitespace, since Rasa splits a message at a blank line."""
    return " ".join(text.split())
