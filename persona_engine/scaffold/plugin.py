"""The part of the shipped bot that is added to a host bot: its domain entries, rules and NLU examples."""

import re
from dataclasses import dataclass
from typing import Any, Self

from rapidfuzz import fuzz, process

from persona_engine.language.normalization import normalize_text
from persona_engine.paths import SHIPPED_PROJECT
from persona_engine.scaffold.project import RasaProject, get_entry_name

# A host bot handles these itself.
SMALL_TALK_INTENTS = ("persona_greet", "persona_goodbye", "persona_help", "persona_who")

_MIN_DUPLICATE_SIMILARITY = 84  # out of 100; "cancel test" and "cancel the test" reach it
# A first-person message such as "I am sad" is meant for the host, and is not a statement for the persona to rate.
_SECOND_PERSON = re.compile(r"\b(?:you|your|u)\b", re.IGNORECASE)
# A proper name, or a term specific to the plugin. "Talk to someone else" could be meant for any bot.
_PLUGIN_TERM = re.compile(r"[A-Z]\w|why|how come|explain|persona|test|questionnaire|my scores|mirror")
# Each word that occurs only in the plugin's examples biases NLU toward its intents, so request intents get few.
_MAX_REQUEST_EXAMPLES = 10


@dataclass(frozen=True)
class Plugin:
    domain: dict[str, Any]
    rules: list[dict[str, Any]]
    examples: dict[str, list[str]]
    bot_challenges: list[str]  # paraphrases of "are you a bot?"
    reserved_names: dict[str, set[str]]  # by domain section

    @classmethod
    def from_shipped_project(cls) -> Self:
        shipped = RasaProject.from_directory(SHIPPED_PROJECT)
        [domain] = (file.content for file in shipped.domain_files)
        all_rules = (rule for _, rule in shipped.iterate_blocks("rules"))
        rules = [rule for rule in all_rules if rule["steps"][0]["intent"] not in SMALL_TALK_INTENTS]
        used_names = {name for rule in rules for step in rule["steps"] for name in step.values()}
        sections = {
            "intents": [entry for entry in domain["intents"] if get_entry_name(entry) in used_names],
            "entities": domain["entities"],
            "slots": domain["slots"],
            "actions": [entry for entry in domain["actions"] if get_entry_name(entry) in used_names],
        }
        reserved_names = {section: set(map(get_entry_name, entries)) for section, entries in sections.items()}
        # Importing the plugin registers all of its actions, which would override a host's of the same name.
        reserved_names["actions"] = reserved_names["forms"] = set(shipped.get_names("actions"))
        all_examples = shipped.get_examples()
        examples = {intent: texts for intent, texts in all_examples.items() if intent in used_names}
        challenges = [text for text in all_examples["persona_who"] if text.startswith("are you ")]
        return cls(sections, rules, examples, challenges, reserved_names)

    def select_examples(self, host_examples: dict[str, list[str]]) -> dict[str, list[str]]:
        """Return the examples to add, by intent, excluding those that could capture the host's messages."""
        host_intents = {normalize_text(text): intent for intent, texts in host_examples.items() for text in texts}
        selected = {}
        for intent, texts in self.examples.items():
            distinct = [text for text in texts if not _is_near_duplicate(text, host_intents)]
            if intent == "persona_question":
                selected[intent] = list(filter(_SECOND_PERSON.search, distinct))
            else:
                selected[intent] = list(filter(_PLUGIN_TERM.search, distinct))[:_MAX_REQUEST_EXAMPLES]
        # Without more examples in the host's "are you a bot?" intent, "are you a real person?" would be classified
        # with "Are you a kind person?".
        challenges = map(normalize_text, self.bot_challenges)
        if challenge_intent := next((host_intents[text] for text in challenges if text in host_intents), None):
            selected[challenge_intent] = [
                text for text in self.bot_challenges if normalize_text(text) not in host_intents
            ]
        return {intent: texts for intent, texts in selected.items() if texts}


def _is_near_duplicate(text: str, host_intents: dict[str, str]) -> bool:
    cutoff = _MIN_DUPLICATE_SIMILARITY
    return bool(process.extractOne(normalize_text(text), host_intents.keys(), scorer=fuzz.ratio, score_cutoff=cutoff))
