"""The pydantic models of the conversation test format, which is Rasa's end-to-end test format."""
# ruff: noqa: RUF012 - pydantic copies mutable defaults

import re
from dataclasses import dataclass, field
from typing import Annotated, Any, override

from pydantic import AfterValidator, BeforeValidator, PlainValidator

from persona_engine.storage.names import quote_text
from persona_engine.storage.persona_schema import PersonaContext, PersonaEntries
from persona_engine.storage.yaml_loader import YamlError, YamlMapping, YamlNode, YamlScalar, is_blank
from persona_engine.storage.yaml_schema import Boolean, Info, YamlModel, index_entries, parse_scalar
from persona_engine.testing.vocabulary import NameKind, Vocabulary

FILE_REMEDY = "Write `test_cases:`, and under it begin each with `- test_case: NAME`."

_EXPECTATION_KEYS = ("bot", "utter", "slot_was_set", "slot_was_not_set")
_SHAPE_ERROR = "This entry is not in the right form. Write it like `{}`."
_RASA_PRO_ERRORS = {
    "(flow|generative|pattern)_.*": "{context.case_title} uses {key}, which only Rasa Pro can check. Remove it."
}


@dataclass(kw_only=True)
class CaseContext(PersonaContext):
    """The validation state for one file."""

    vocabulary: Vocabulary
    # By section: the fixture and metadata names that the file defines, with their lines, and its references to them.
    definitions: dict[str, dict[str, int]] = field(default_factory=lambda: {"fixtures": {}, "metadata": {}})
    references: list[tuple[str, YamlScalar]] = field(default_factory=list)
    case_title: str = ""  # of the current test case
    style_lines: dict[str, int] = field(default_factory=dict)  # where the current test case first uses each style


def _to_list(node: YamlNode) -> list[YamlNode]:
    """A single entry is shorthand for a list of one."""
    return node if isinstance(node, list) else [] if is_blank(node) else [node]


def _require_entries(node: YamlNode, info: Info) -> list[YamlNode]:
    if not (entries := _to_list(node)):
        raise ValueError(f"{info.field_name} is empty. Indent its entries under it, each after `- `, or remove it.")
    return entries


def _merge_mappings(node: YamlNode, info: Info) -> dict[YamlScalar, YamlNode]:
    mappings = []
    for item in _to_list(node):
        if isinstance(item, YamlMapping):
            mappings.append(item)
        else:
            info.context.report.reject_node(item, _SHAPE_ERROR.format("- NAME: VALUE"))
    return dict(index_entries(mappings, info.context.report).values())


def _record_definitions(node: YamlNode, info: Info) -> dict[YamlScalar, YamlNode]:
    """A definition applies to every document in the file, so its name must be unique among them."""
    entries, lines = _merge_mappings(node, info), info.context.definitions[info.field_name]
    for name in entries:
        info.context.report.check_unique_key(name, name.line, lines)
    return entries


def _record_reference(node: YamlNode, info: Info) -> YamlNode:
    if not isinstance(node, YamlScalar):
        raise ValueError(f"Give a name here, and define it in the file's own `{info.field_name}:` section.")
    info.context.references.append((info.field_name, node))
    return node


def _parse_text(node: YamlNode, info: Info) -> str:
    if is_blank(node):
        raise ValueError(f"{info.field_name} is empty. Give it a value, in quotes if it starts with #.")
    return parse_scalar(node, info)


def _create_name_validator(kind: NameKind) -> AfterValidator:
    def validate_name(name: str, info: Info) -> str:
        if error := info.context.vocabulary.find_name_error(kind, name):
            raise ValueError(error)
        return name

    return AfterValidator(validate_name)


def _compile_pattern(node: YamlNode, info: Info) -> re.Pattern[str]:
    if not (text := _parse_text(node, info)):
        raise ValueError("text_matches is empty, so any text would match. Give a regular expression.")
    if "\b" in text:
        raise ValueError(r"In double quotes, YAML reads \b as a backspace. Put the pattern in single quotes.")
    try:
        return re.compile(text.removesuffix("\n"))  # the newline that ends a `|` block is not part of the pattern
    except (re.PatternError, OverflowError, RecursionError) as error:
        remedy = r"Put a \ before a literal ( [ ? * or +."
        raise ValueError(f"text_matches is not a regular expression: {error}. {remedy}") from None


def _reject_blank_value(node: YamlNode) -> YamlNode:
    if is_blank(node):
        raise ValueError("The slot has an empty value. Write null, or leave it out for any value.")
    return node


def _expand_slot_name(node: YamlNode) -> object:
    return {"line": node.line, "name": node} if isinstance(node, YamlScalar) else node


def _expand_step_slots(node: YamlNode, info: Info) -> list[object]:
    slots: list[object] = []
    for item in _require_entries(node, info):
        entries = _merge_mappings(item, info) if isinstance(item, YamlMapping) else {}
        # Many bots have a slot called `name`, so the assertion form would otherwise pass validation.
        name = entries.get(YamlScalar("name"))
        is_assertion_form = isinstance(name, YamlScalar) and name.is_plain and name in info.context.vocabulary.slots
        if isinstance(item, YamlScalar):
            slots.append(item)
        elif entries and not is_assertion_form:
            slots += [{"line": key.line, "name": key, "value": value} for key, value in entries.items()]
        else:
            message = "In a step, write `- SLOT: VALUE` or `- SLOT`. `name:` is for `assertions:`."
            info.context.report.add_error(item.line, message)
    return slots


def _require_message(steps: list[StepEntry], info: Info) -> list[StepEntry]:
    # A step with no valid key is already reported, and may be a misspelled `user`.
    if all(step.key_lines and step.user is None for step in steps):
        remedy = "Add a step such as `- user: hello`."
        raise YamlError(info.data["line"], f"{info.context.case_title} sends no message. {remedy}")
    return steps


type OneOrMore[T] = Annotated[list[T], BeforeValidator(_require_entries)]
type ZeroOrMore[T] = Annotated[list[T], BeforeValidator(_to_list)]
type Definitions[T] = Annotated[dict[str, T], BeforeValidator(_record_definitions)]
# Values remain `YamlNode`s, since their meaning depends on the slot's type and on whether a scalar is quoted.
type Values[K] = Annotated[dict[K, Any], BeforeValidator(_merge_mappings)]
Text = Annotated[str, BeforeValidator(_parse_text)]
Reference = Annotated[str, BeforeValidator(_record_reference)]
SlotName = Annotated[Text, _create_name_validator("slot")]
ResponseName = Annotated[Text, _create_name_validator("response")]


class Button(YamlModel):
    shape_error = _SHAPE_ERROR.format("- title: Test me")

    title: Text | None = None
    payload: Text | None = None


class Message(YamlModel):
    shape_error = _SHAPE_ERROR.format("{utter_name: utter_greet}")

    utter_name: ResponseName | None = None
    text_matches: Annotated[re.Pattern[str], PlainValidator(_compile_pattern)] | None = None
    buttons: OneOrMore[Button] = []


class Slot(YamlModel):
    shape_error = _SHAPE_ERROR.format("- name: persona")
    missing_key_errors = {"name": "The slot has no name. In an assertion, write `- name: SLOT`, then any `value:`."}

    name: SlotName
    value: Annotated[Any, AfterValidator(_reject_blank_value)] = None


SlotEntry = Annotated[Slot, BeforeValidator(_expand_slot_name)]


class Assertion(YamlModel):
    shape_error = _SHAPE_ERROR.format("- action_executed: NAME")
    unknown_key_errors = _RASA_PRO_ERRORS | {
        "bot|utter": "{key} is a step. Among assertions, use `bot_uttered:` with `utter_name:` or `text_matches:`.",
        "|".join(Message.get_keys()): "Indent {key} further, under `bot_uttered:` or `bot_did_not_utter:`.",
    }

    action_executed: Annotated[Text, _create_name_validator("action")] | None = None
    slot_was_set: OneOrMore[SlotEntry] = []
    slot_was_not_set: OneOrMore[SlotEntry] = []
    bot_uttered: Message | None = None
    bot_did_not_utter: Message | None = None


class StepEntry(YamlModel):
    """Either a `user` message with its options, or expectations about the preceding message."""

    shape_error = _SHAPE_ERROR.format("- user: TEXT")
    unknown_key_errors = _RASA_PRO_ERRORS | {
        "|".join(Assertion.get_keys()): "{key} is an assertion. List it under a `user` step's `assertions:`.",
        "intent|action": f"{{key}} is a step of Rasa's stories. Use one of: user, {', '.join(_EXPECTATION_KEYS)}.",
    }

    user: Text | None = None
    metadata: Reference | None = None
    assertions: OneOrMore[Assertion] = []
    assertion_order_enabled: Boolean | None = None
    bot: Text | None = None
    utter: ResponseName | None = None
    slot_was_set: Annotated[list[SlotEntry], BeforeValidator(_expand_step_slots)] = []
    slot_was_not_set: Annotated[list[SlotEntry], BeforeValidator(_expand_step_slots)] = []

    @classmethod
    @override
    def check_fields(cls, fields: dict[str, Any], context: CaseContext) -> None:
        styles = context.style_lines
        for key, line in list(fields["key_lines"].items()):
            is_expectation = key in _EXPECTATION_KEYS
            if is_expectation == ("user" in fields):
                message = "belongs to a `user` step. Put it under one, with no `- `."
                message = "is a step of its own. Begin its line with `- `." if is_expectation else message
                context.report.add_error(line, f"{key} {message}")
                del fields[key], fields["key_lines"][key]
            elif is_expectation or key == "assertions":
                styles.setdefault("steps" if is_expectation else key, line)
        if len(styles) > 1:
            message = "{} mixes expectations as steps (line {steps}) with `assertions:` (line {assertions}). Use one."
            context.report.add_error(max(styles.values()), message.format(context.case_title, **styles))


class CaseEntry(YamlModel):
    shape_error = _SHAPE_ERROR.format("- test_case: NAME")
    unknown_key_errors = {"|".join(("user", *_EXPECTATION_KEYS)): "{key} is a step. Indent it under `steps:`."}
    missing_key_errors = {
        "test_case": "The test case has no name. Begin it with `- test_case: NAME`.",
        "steps": "{context.case_title} has no steps. Add `steps:`, and under it `- user: TEXT`.",
    }

    test_case: Text
    steps: Annotated[OneOrMore[StepEntry], AfterValidator(_require_message)]
    fixtures: ZeroOrMore[Reference] = []
    metadata: Reference | None = None
    assertion_order_enabled: Boolean = False

    @classmethod
    @override
    def check_fields(cls, fields: dict[str, Any], context: CaseContext) -> None:
        if not (name := str(fields.get("test_case", "")).strip()):
            fields.pop("test_case", None)
        context.case_title, context.style_lines = f"The test case {quote_text(name)}" if name else "The test case", {}


class CaseFile(YamlModel):
    shape_error = f"There is no list of test cases here. {FILE_REMEDY}"
    unknown_key_errors = {
        "stories": "These are Rasa's stories, which `persona rasa test` runs. Name a file with `test_cases:`.",
        "stub_custom_actions": "Only Rasa Pro has stub_custom_actions. Remove it: here the real actions run.",
        "test_case": f"A test case belongs in a list. {FILE_REMEDY}",
    }

    test_cases: ZeroOrMore[CaseEntry] = []
    fixtures: Definitions[Annotated[Values[SlotName], BeforeValidator(_require_entries)]] = {}
    metadata: Definitions[Values[str]] = {}
    personas: PersonaEntries = []
    version: Any = None
