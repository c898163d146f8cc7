"""The slot, action and response names of a bot. A negative expectation about an unknown name would always pass."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self, get_args

from persona_engine.answer import Refusal
from persona_engine.dialogue import responses as plugin_responses
from persona_engine.dialogue.messages import Reply
from persona_engine.errors import PersonaError
from persona_engine.scaffold.project import RasaProject
from persona_engine.storage.names import quote_text, suggest_match

type NameKind = Literal["slot", "action", "response"]

# Copied from `rasa.shared.core.constants`, which cannot be imported on this Python. A test compares them.
DEFAULT_ACTION_NAMES = frozenset(
    {
        "...",
        "action_back",
        "action_deactivate_loop",
        "action_default_ask_affirmation",
        "action_default_ask_rephrase",
        "action_default_fallback",
        "action_extract_slots",
        "action_listen",
        "action_restart",
        "action_revert_fallback_events",
        "action_session_start",
        "action_two_stage_fallback",
        "action_unlikely_intent",
    }
)
DEFAULT_SLOT_NAMES = frozenset(
    {
        "knowledge_base_last_object",
        "knowledge_base_last_object_type",
        "knowledge_base_listed_objects",
        "requested_slot",
        "session_started_metadata",
    }
)

# The plugin's replies have response names even if the domain does not define them.
_DYNAMIC_REPLY_NAMES = "answer choice why greet who switched list test_item own_scores visitor_scores"
PLUGIN_RESPONSES = frozenset(
    {reply.response for reply in vars(plugin_responses).values() if isinstance(reply, Reply)}
    | {Reply(name, "").response for name in (*_DYNAMIC_REPLY_NAMES.split(), *get_args(Refusal))}
)
# These are sent as a prefix of the next reply's message, which has that reply's name.
PREFIX_RESPONSES = frozenset(
    {plugin_responses.build_unknown_notice("").response, plugin_responses.build_unavailable_notice("").response}
)


@dataclass(frozen=True, kw_only=True)
class Vocabulary:
    slots: dict[str, str | None]  # each slot's type
    actions: frozenset[str]
    responses: frozenset[str]

    @classmethod
    def from_project(cls, directory: Path) -> Self:
        """Read the project's files, so that an invalid test is rejected before Rasa trains a model."""
        try:
            project = RasaProject.from_directory(directory)
            responses = set(project.get_names("responses"))
        except OSError as error:
            raise PersonaError(f"Cannot read {error.filename}: {error.strerror}. Check its permissions.") from error
        if project.domain is None:
            raise PersonaError(f"{directory} has no domain.yml and no domain directory. To create a bot: persona init")
        responses |= {name.partition("/")[0] for name in responses}
        actions = DEFAULT_ACTION_NAMES.union(project.get_names("actions"), project.get_names("forms"), responses)
        return cls(
            slots=dict.fromkeys(DEFAULT_SLOT_NAMES) | project.get_slot_types(),
            actions=actions,
            responses=PLUGIN_RESPONSES | responses | {name for name in actions if name.startswith("utter_")},
        )

    def find_name_error(self, kind: NameKind, name: str) -> str | None:
        if kind == "response" and name in PREFIX_RESPONSES:
            return f"{name} is only a prefix of another response's message. Check its text with `text_matches`."
        names = {"slot": self.slots.keys(), "action": self.actions, "response": self.responses}[kind]
        if name in names:
            return None
        remedy = suggest_match(name, names) or "Name one from its domain, or add it there."
        return f"The bot has no {kind} named {quote_text(name)}. {remedy}"

    def require_slot(self, name: str) -> str:
        """Return `name`, or raise `PersonaError` if the bot has no such slot."""
        if error := self.find_name_error("slot", name):
            raise PersonaError(error)
        return name
