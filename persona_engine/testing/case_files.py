"""Reads conversation test files into test cases."""

from collections.abc import Iterable
from pathlib import Path
from typing import Any

from persona_engine.storage.names import quote_text, suggest_match
from persona_engine.storage.yaml_loader import YamlNode
from persona_engine.storage.yaml_schema import ErrorReport, YamlModel
from persona_engine.testing.case_schema import FILE_REMEDY, CaseContext, CaseEntry, CaseFile
from persona_engine.testing.cases import Case, Step
from persona_engine.testing.expectations import (
    ActionExpectation,
    Expectation,
    MessageExpectation,
    SlotExpectation,
    to_value,
)
from persona_engine.testing.vocabulary import Vocabulary


def read_cases(paths: Iterable[Path], vocabulary: Vocabulary) -> list[Case]:
    """Return the test cases in all `paths`, or raise one `PersonaError` that lists every error."""
    report = ErrorReport()
    files = [(path, _validate_file(path, CaseContext(report, vocabulary=vocabulary))) for path in paths]
    report.raise_errors("No test was run.")
    cases = []
    for path, documents in files:
        personas = [entry.to_persona() for document in documents for entry in document.personas]
        fixtures = {name: slots for document in documents for name, slots in document.fixtures.items()}
        metadata = {name: values for document in documents for name, values in document.metadata.items()}
        for entry in (entry for document in documents for entry in document.test_cases):
            nodes = {slot: node for fixture in entry.fixtures for slot, node in fixtures[fixture].items()}
            slots = {slot: _to_slot_value(node, vocabulary.slots[slot]) for slot, node in nodes.items()}
            opening, *steps = _build_steps(entry, metadata)
            name = entry.test_case.strip()
            cases.append(Case(path, entry.line, name, personas, slots=slots, opening=opening, steps=steps))
    return cases


def _validate_file(path: Path, context: CaseContext) -> list[CaseFile]:
    report = context.report
    documents = report.validate_nodes(CaseFile, report.load_file(path), context)
    if not report.file_has_errors and not any(document.test_cases for document in documents):
        report.add_error(1, f"The file has no test case. {FILE_REMEDY}")
    for section, name in context.references:
        if name not in (names := context.definitions[section]):
            remedy = suggest_match(name, names) or f"Define it there. It has: {', '.join(names) or 'none'}."
            report.add_error(name.line, f"This file's `{section}:` section has no {quote_text(name)}. {remedy}")
    return documents


def _to_slot_value(node: YamlNode, slot_type: str | None) -> Any:
    value = to_value(node)
    return str(node) if slot_type == "text" and isinstance(node, str) and value is not None else value


def _build_steps(case: CaseEntry, definitions: dict[str, dict[str, YamlNode]]) -> list[Step]:
    """Return a step for the session start and for each `user` entry. Other entries extend the latest step."""
    steps = [Step(line=case.line, text=None, ordered=case.assertion_order_enabled)]
    for entry in case.steps:
        if entry.user is not None:
            names = [name for name in (case.metadata, entry.metadata) if name is not None]
            metadata = {key: to_value(node) for name in names for key, node in definitions[name].items()}
            ordered = steps[0].ordered if entry.assertion_order_enabled is None else entry.assertion_order_enabled
            steps.append(Step(line=entry.line, text=entry.user.strip(), metadata=metadata, ordered=ordered))
        sources: Iterable[YamlModel] = [entry] if entry.user is None else entry.assertions
        for source in sources:
            for key, line in source.key_lines.items():
                steps[-1].assertions.append(_build_expectations(key, getattr(source, key), line))
    return steps


def _build_expectations(key: str, value: Any, line: int) -> list[Expectation]:
    match key:
        case "bot":
            return [MessageExpectation(line=line, text=value)]
        case "utter":
            return [MessageExpectation(line=line, response=value)]
        case "action_executed":
            return [ActionExpectation(line=line, name=value)]
        case "slot_was_set" | "slot_was_not_set":
            negated = key == "slot_was_not_set"
            return [
                SlotExpectation(line=slot.line, negated=negated, name=slot.name, value=slot.value) for slot in value
            ]
    buttons = tuple({field: getattr(button, field) for field in button.key_lines} for button in value.buttons)
    criteria = {"response": value.utter_name, "pattern": value.text_matches}
    if key == "bot_uttered":
        return [MessageExpectation(line=line, buttons=buttons, **criteria)]
    # Each criterion is negated separately. If they were combined, one outdated criterion would disable the others.
    separate = [{name: each} for name, each in criteria.items() if each] + [{"buttons": (each,)} for each in buttons]
    return [MessageExpectation(line=line, negated=True, **criterion) for criterion in separate]
