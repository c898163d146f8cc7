"""Runs test cases against the bot."""

import time
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from persona_engine.errors import PersonaError
from persona_engine.testing.bot import Bot
from persona_engine.testing.cases import Case, Mismatch, Step
from persona_engine.testing.turn import Turn


@dataclass(frozen=True)
class Failure:
    step: Step
    turn: Turn
    mismatches: list[Mismatch]


@dataclass(frozen=True)
class Result:
    case: Case
    seconds: float
    failure: Failure | None


def run_cases(bot: Bot, cases: Iterable[Case]) -> Iterator[Result]:
    bot.ensure_started()
    for personas, group in groupby(cases, key=lambda case: case.personas):
        with bot.database.preserve_personas():
            bot.database.personas.save(personas)
            for case in group:
                start = time.perf_counter()
                failure = _run_case(bot, case)
                yield Result(case, time.perf_counter() - start, failure)


def _run_case(bot: Bot, case: Case) -> Failure | None:
    """Return the first failing step. Later steps are not run, since they depend on the earlier ones."""
    if name := case.slots.get("persona"):
        try:
            bot.database.personas.get(str(name))
        except PersonaError as error:  # otherwise the test would run against the default persona
            mismatch = Mismatch(case.line, "the persona that its fixture names", [str(error)])
            return Failure(case.opening, Turn(events=[]), [mismatch])
    # As on a server, the session starts with the first message's metadata.
    sender, turn = bot.start_conversation(case.slots, case.steps[0].metadata)
    for step in (case.opening, *case.steps):
        if step.text is not None:
            turn = bot.send_message(sender, step.text, step.metadata)
        if mismatches := step.find_mismatches(turn):
            return Failure(step, turn, mismatches)
    return None
