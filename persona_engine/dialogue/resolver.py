"""Determines which personas a conversation can use, and which one answers.

With `public_only`, a private persona is treated as nonexistent. It answers only if a host's action or a test fixture
put its name in the `persona` slot, which a visitor cannot do.
"""

from functools import cache
from typing import Protocol, override

from persona_engine.dialogue import responses
from persona_engine.dialogue.messages import Reply
from persona_engine.dialogue.state import DialogueState
from persona_engine.errors import PersonaError
from persona_engine.persona import Persona
from persona_engine.short_test import mirror
from persona_engine.storage.names import normalize_name

_MAX_LISTED_PERSONAS = 20


class PersonaSource(Protocol):
    """The methods of `PersonaStore` that a conversation calls."""

    def find(self, name: str) -> Persona | None: ...

    def default(self) -> Persona: ...

    def first(self, limit: int, *, public_only: bool) -> list[Persona]: ...

    def count(self, *, public_only: bool) -> int: ...


class SinglePersonaSource(PersonaSource):
    """One persona in memory, for a conversation without a database."""

    def __init__(self, persona: Persona) -> None:
        self._persona = persona

    @override
    def find(self, name: str) -> Persona | None:
        return self._persona if normalize_name(name) == normalize_name(self._persona.name) else None

    @override
    def default(self) -> Persona:
        return self._persona

    @override
    def first(self, limit: int, *, public_only: bool) -> list[Persona]:
        return [self._persona]

    @override
    def count(self, *, public_only: bool) -> int:
        return 1


class PersonaResolver:
    """Looks up personas for one conversation. `default_name` overrides the source's default persona."""

    def __init__(self, source: PersonaSource, *, public_only: bool, default_name: str | None = None) -> None:
        self._source = source
        self._public_only = public_only
        self._default_name = default_name
        self._find_any_persona = cache(source.find)

    def clear_cache(self) -> None:
        """Called before each turn, so that an edit or a deletion takes effect."""
        self._find_any_persona.cache_clear()

    def find_persona(self, name: str) -> Persona | None:
        persona = self._find_any_persona(name)
        return persona if persona and (persona.public or not self._public_only) else None

    def list_personas(self) -> Reply:
        personas = self._source.first(_MAX_LISTED_PERSONAS, public_only=self._public_only)
        is_truncated = len(personas) == _MAX_LISTED_PERSONAS
        total_count = self._source.count(public_only=self._public_only) if is_truncated else len(personas)
        return responses.build_persona_list(personas, total_count)

    def resolve_speaker(self, state: DialogueState, metadata_name: str | None) -> tuple[Persona | None, list[Reply]]:
        """Return the persona that answers and the notices for the visitor, and record the choice in `state`.

        If there are notices, the last one says who answers now, or that no persona exists.
        """
        notices = []
        # The widget repeats its metadata with every message, which must not revert a typed switch.
        if metadata_name and metadata_name != state.metadata_persona_name:
            state.metadata_persona_name = metadata_name
            if persona := self.find_persona(metadata_name):
                state.select_persona(persona)
                return persona, []
            notices.append(responses.build_unknown_notice(metadata_name))
        speaker = self._find_current_persona(state)
        if speaker is None and state.persona_name:
            notices.append(responses.build_unavailable_notice(state.persona_name))
        if speaker is None and (speaker := self._find_default_persona()):
            state.select_persona(speaker)
        if speaker is None:
            return None, [*notices, responses.NO_PERSONAS]
        return speaker, [*notices, responses.build_switch_notice(speaker)] if notices else []

    def _find_current_persona(self, state: DialogueState) -> Persona | None:
        if state.is_mirroring and state.visitor_scores:
            return mirror(state.visitor_scores)
        if not state.persona_name:
            return None
        if state.persona_name == state.selected_persona_name:
            return self.find_persona(state.persona_name)
        if assigned_persona := self._find_any_persona(state.persona_name):
            state.persona_name, state.selected_persona_name = assigned_persona.name, None
        return assigned_persona

    def _find_default_persona(self) -> Persona | None:
        try:
            return (self.find_persona(self._default_name) if self._default_name else None) or self._source.default()
        except PersonaError:
            if self._source.first(1, public_only=True):  # also raises if the database has failed
                raise
            return None
