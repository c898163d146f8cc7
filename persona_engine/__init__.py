"""Gives a Rasa bot a Big Five personality that can be measured."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from persona_engine.answer import Answer
from persona_engine.errors import PersonaError
from persona_engine.persona import Persona

if TYPE_CHECKING:
    from persona_engine.dialogue.conversation import Conversation
    from persona_engine.engine import Engine
    from persona_engine.questionnaires.filling import fill_in
    from persona_engine.questionnaires.fitting import fit
    from persona_engine.questionnaires.simulation import simulate

__all__ = ["Answer", "Conversation", "Engine", "Persona", "PersonaError", "fill_in", "fit", "simulate"]

# Imported on demand, so that commands which only manage personas start quickly.
_MODULE_BY_NAME = {
    "Conversation": "dialogue.conversation",
    "Engine": "engine",
    "fill_in": "questionnaires.filling",
    "fit": "questionnaires.fitting",
    "simulate": "questionnaires.simulation",
}


def __getattr__(name: str) -> Any:
    if name not in _MODULE_BY_NAME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_MODULE_BY_NAME[name]}"), name)
