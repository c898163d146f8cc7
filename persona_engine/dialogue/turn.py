"""The context of one turn, which the safety policy and the handlers share."""

from dataclasses import dataclass
from functools import cached_property

from persona_engine.dialogue.messages import Message
from persona_engine.dialogue.resolver import PersonaResolver
from persona_engine.dialogue.state import DialogueState
from persona_engine.engine import Engine
from persona_engine.language.requests import RequestMatch, match_request
from persona_engine.language.switching import SwitchRequest, parse_switch
from persona_engine.persona import FALLBACK_PERSONA, Persona


@dataclass
class Turn:
    """Handlers update `state` and `speaker`. The message is parsed on demand, at most once."""

    engine: Engine
    resolver: PersonaResolver
    message: Message
    state: DialogueState
    speaker: Persona | None = None  # None if no persona exists or the database has failed

    @property
    def persona(self) -> Persona:
        """The speaker or, if there is none, a neutral persona: a crisis must get its reply even then."""
        return self.speaker or FALLBACK_PERSONA

    @cached_property
    def request_match(self) -> RequestMatch | None:
        return match_request(self.message.text, self.persona.name)

    @cached_property
    def switch_request(self) -> SwitchRequest | None:
        return parse_switch(self.message.text, self.resolver.find_persona)
