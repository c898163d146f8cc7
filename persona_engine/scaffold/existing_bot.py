"""Adds the plugin to a host bot. Its examples and rules go in new files, as does its domain if that is a directory."""

from textwrap import indent
from typing import Any

from persona_engine.errors import PersonaError
from persona_engine.paths import PERSONA_DIRECTORY
from persona_engine.scaffold.changes import ChangeSet
from persona_engine.scaffold.plugin import Plugin
from persona_engine.scaffold.project import RasaProject
from persona_engine.scaffold.support_files import ACTIONS_MODULE, has_actions_import, plan_support_files
from persona_engine.scaffold.yaml_file import YamlFile, dump_yaml

_HEADER = '# Added by `persona init`, and yours to edit.\nversion: "3.1"\n\n'
_FALLBACK_INTENT = "nlu_fallback"
_DEFAULT_FALLBACK = "action_default_fallback"
_FALLBACK_RULE = {
    "rule": "Pass low-confidence messages to the persona (delete this if you write a rule for nlu_fallback)",
    "steps": [{"intent": _FALLBACK_INTENT}, {"action": "action_persona_answer"}],
}


def plan_plugin(host: RasaProject, changes: ChangeSet) -> None:
    plugin = Plugin.from_shipped_project()
    _check_name_conflicts(host, plugin)
    if not (config_path := host.directory / "config.yml").exists():
        raise PersonaError(f"{host.directory} has a domain but no config.yml. Give the bot's configuration that name.")
    config = YamlFile.from_path(config_path)
    is_english = str(config.content.get("language") or "en").lower().replace("_", "-").split("-")[0] == "en"
    if not is_english:
        changes.notes.append(
            f"The bot's language is {config.content['language']}. The persona understands and speaks English only, "
            "so its examples are in English, and your bot keeps the messages with low NLU confidence."
        )
    _add_domain(host, plugin, changes)
    _add_examples(host, plugin, changes)
    _add_rules(plugin, changes, with_fallback=is_english and _has_unhandled_fallback(host, config))
    _ensure_rule_policy(host, config, changes)
    plan_support_files(host, changes, ignore_patterns=["models/persona-*.tar.gz"])


def describe_missing_parts(host: RasaProject) -> list[str]:
    """For a bot that has the plugin. An admin may have removed a part on purpose, so it is reported, not restored."""
    rules = str(list(host.iterate_blocks("rules")))
    present = {
        f"an import of {ACTIONS_MODULE} in its actions": has_actions_import(host),
        "examples for persona_question": "persona_question" in host.get_examples(),
        "a rule that leads to action_persona_answer": "action_persona_answer" in rules,
        f"the directory {PERSONA_DIRECTORY}": (host.directory / PERSONA_DIRECTORY).is_dir(),
    }
    if not (missing := [part for part, is_present in present.items() if not is_present]):
        return []
    return [f"It lacks {'; '.join(missing)}. To get a copy, run `persona init` on an empty directory."]


def _check_name_conflicts(host: RasaProject, plugin: Plugin) -> None:
    host_names = {section: host.get_names(section) for section in plugin.reserved_names}
    nlu_intents = {str(block.get("intent")): path for path, block in host.iterate_blocks("nlu")}
    host_names["intents"] = nlu_intents | host_names["intents"]
    conflicts = [
        f"{path}: `{name}` is among your {section}, and the persona needs that name."
        for section, names in host_names.items()
        for name, path in names.items()
        if name in plugin.reserved_names[section]
    ]
    if conflicts:
        raise PersonaError("\n".join([*conflicts, "Rename yours wherever the bot uses it, then run this again."]))


def _add_domain(host: RasaProject, plugin: Plugin, changes: ChangeSet) -> None:
    summary = ", ".join(f"{len(entries)} {section}" for section, entries in plugin.domain.items())
    if host.domain and host.domain.is_dir():
        sections = "\n".join(_format_section(key, entries) for key, entries in plugin.domain.items())
        changes.create_file(f"{host.domain.name}/persona_plugin.yml", _HEADER + sections, summary)
        changes.notes.append("The domain is a directory, so `persona rasa` commands need: --domain domain")
        return
    [domain] = host.domain_files
    for key, entries in plugin.domain.items():
        domain = domain.add_entries(key, entries)
    changes.extend_file(domain.path, domain.text, summary)


def _add_examples(host: RasaProject, plugin: Plugin, changes: ChangeSet) -> None:
    examples = plugin.select_examples(host.get_examples())
    for intent in examples.keys() - plugin.examples.keys():
        changes.notes.append(
            f'data/persona_nlu.yml gives your intent {intent} more paraphrases of "are you a bot?", so that they are '
            "not classified as personality questions."
        )
    blocks = [
        f"  - intent: {intent}\n    examples: |\n" + "".join(f"      - {text}\n" for text in texts)
        for intent, texts in examples.items()
    ]
    summary = f"{sum(map(len, examples.values()))} example messages"
    changes.create_file("data/persona_nlu.yml", f"{_HEADER}nlu:\n" + "\n".join(blocks), summary)


def _add_rules(plugin: Plugin, changes: ChangeSet, *, with_fallback: bool) -> None:
    rules = [*plugin.rules, _FALLBACK_RULE] if with_fallback else plugin.rules
    changes.create_file("data/persona_rules.yml", _HEADER + _format_section("rules", rules), f"{len(rules)} rules")
    if with_fallback:
        changes.notes.append(
            "Your bot had no reply for nlu_fallback, so the last rule in data/persona_rules.yml gives those messages "
            "to the persona. It answers a personality question or a crisis, and otherwise says what to ask."
        )


def _format_section(key: str, entries: Any) -> str:
    return f"{key}:\n{indent(dump_yaml(entries), '  ')}"


def _ensure_rule_policy(host: RasaProject, config: YamlFile, changes: ChangeSet) -> None:
    if _has_component(config, "policies", "RulePolicy"):
        return
    if _is_graph_recipe(config):
        raise PersonaError(f"{config.path} has no RulePolicy, which the persona's rules need. Add one to the graph.")
    if inactive_rule := next(host.iterate_blocks("rules"), None):
        raise PersonaError(
            f"{config.path} has no RulePolicy, and adding one would also enable the rules in {inactive_rule[0]}. "
            "Add `- name: RulePolicy` under `policies` yourself, or remove those rules."
        )
    # With its fallback enabled, it would override the host's other policies whenever their confidence is low.
    policy = {"name": "RulePolicy", "enable_fallback_prediction": False}
    changes.extend_file(
        config.path, config.add_entries("policies", [policy]).text, "RulePolicy, which runs the persona's rules"
    )


def _has_unhandled_fallback(host: RasaProject, config: YamlFile) -> bool:
    """Return whether `nlu_fallback` has no rule, story or default response, as in the bot that `rasa init` writes."""
    is_handled = any(
        _has_fallback_step(block) for kind in ("rules", "stories") for _, block in host.iterate_blocks(kind)
    )
    policies = [policy for policy in config.get_section("policies", list) if isinstance(policy, dict)]
    has_own_default = (
        "utter_default" in host.get_names("responses")
        or _DEFAULT_FALLBACK in host.get_names("actions")
        or any(policy.get("core_fallback_action_name", _DEFAULT_FALLBACK) != _DEFAULT_FALLBACK for policy in policies)
    )
    has_classifier = not _is_graph_recipe(config) and _has_component(config, "pipeline", "FallbackClassifier")
    return has_classifier and not (is_handled or has_own_default)


def _has_component(config: YamlFile, key: str, component: str) -> bool:
    """Rasa uses defaults for an absent or null section, and those include RulePolicy and FallbackClassifier."""
    if _is_graph_recipe(config):
        return component in str(config.content)
    if config.content.get(key) is None:
        return True
    return any(component in str(each.get("name")) for each in config.get_section(key, list) if isinstance(each, dict))


def _is_graph_recipe(config: YamlFile) -> bool:
    return config.content.get("recipe") == "graph.v1"


def _has_fallback_step(block: dict[str, Any]) -> bool:
    """Search at any depth, since a step may be nested under `or`."""
    return repr(_FALLBACK_INTENT) in repr(block.get("steps"))
