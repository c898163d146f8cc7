"""Validates YAML nodes against pydantic models, and reports every error with its file, line and remedy.

A validator raises `ValueError`, which is reported at the line of its input. To report an error and still validate the
rest of a mapping, it calls `info.context.report.add_error`.
"""

import re
from collections.abc import Callable, Iterable
from functools import cache
from pathlib import Path
from typing import Annotated, Any, ClassVar

import pydantic
from pydantic import BaseModel, BeforeValidator, ConfigDict, ValidationInfo, model_validator
from pydantic.json_schema import SkipJsonSchema

from persona_engine.errors import PersonaError
from persona_engine.storage.names import normalize_name, quote_text, suggest_match
from persona_engine.storage.yaml_loader import (
    NO_BREAK_SPACE_ERROR,
    YamlError,
    YamlMapping,
    YamlNode,
    YamlScalar,
    load_documents,
)

type Info = ValidationInfo[Any]

BOOLEANS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class ErrorReport:
    """Collects the errors in a set of files. `path` is the file that was loaded last."""

    def __init__(self) -> None:
        self.path = Path()
        self._errors: dict[Path, list[tuple[int | None, str]]] = {}

    @property
    def file_has_errors(self) -> bool:
        return self.path in self._errors

    def load_file(self, path: Path) -> list[YamlNode]:
        self.path = path
        try:
            return load_documents(path)
        except YamlError as error:
            self.add_error(error.line, str(error))
            return []

    def add_error(self, line: int | None, message: str) -> None:
        self._errors.setdefault(self.path, []).append((line, message))

    def reject_node(self, node: YamlNode, message: str) -> None:
        # With a no-break space, `key: value` is valid YAML, but a string instead of a mapping.
        self.add_error(node.line, NO_BREAK_SPACE_ERROR if isinstance(node, str) and ":\xa0" in node else message)

    def check_unique_key(self, key: str, line: int, lines: dict[str, int]) -> None:
        """Add `key` to `lines`, or record an error if it is already there."""
        if key in lines:
            remedy = "Keep one, or check for a missing `- `."
            self.add_error(line, f"{quote_text(key)} is already given on line {lines[key]}. {remedy}")
        lines.setdefault(key, line)

    def validate_nodes[T: BaseModel](self, model: type[T], nodes: Iterable[YamlNode], context: object) -> list[T]:
        """Return an instance of `model` for each valid node, and record the errors in the others."""
        results = []
        for node in nodes:
            try:
                results.append(model.model_validate(node, context=context))
            except pydantic.ValidationError as error:
                for detail in error.errors(include_url=False):
                    cause = detail.get("ctx", {}).get("error", detail["msg"])
                    if isinstance(cause, YamlError):
                        self.add_error(cause.line, str(cause))
                    elif detail["type"] != "missing":  # `YamlModel` reports a missing key, with a remedy
                        self.reject_node(detail["input"] if hasattr(detail["input"], "line") else node, str(cause))
        return results

    def raise_errors(self, consequence: str) -> None:
        # An error under an anchor is recorded once per alias, so duplicates are removed.
        messages = dict.fromkeys(
            f"{path}:{line}: {message}" if line else f"{path}: {message}"
            for path, errors in self._errors.items()
            for line, message in sorted(errors, key=lambda error: error[0] or 0)
        )
        if messages:
            count = "1 error" if len(messages) == 1 else f"{len(messages):,} errors"
            raise PersonaError("\n".join([*messages, f"Found {count}. {consequence}"]))


def index_entries(
    mappings: Iterable[YamlMapping], report: ErrorReport, resolve_key: Callable[[str], str] = str
) -> dict[str, tuple[YamlScalar, YamlNode]]:
    """Return the entries by resolved key, and report duplicate keys. A mapping may override a key that it merges."""
    entries: dict[str, tuple[YamlScalar, YamlNode]] = {}
    lines: dict[str, int] = {}
    for mapping in mappings:
        for key in mapping.own_keys:
            report.check_unique_key(resolve_key(key), key.line, lines)
        for entry in mapping.items():
            entries.setdefault(resolve_key(entry[0]), entry)
    return entries


class YamlModel(BaseModel):
    """A non-empty YAML mapping whose keys match the fields in any letter case. The context must have a `report`."""

    model_config = ConfigDict(extra="forbid", defer_build=True)

    key_aliases: ClassVar[dict[str, str]] = {}
    shape_error: ClassVar[str]  # for a node of any other shape
    # Templates with `key` and `context`: one for each required field, and for unknown keys, by regular expression.
    missing_key_errors: ClassVar[dict[str, str]] = {}
    unknown_key_errors: ClassVar[dict[str, str]] = {}

    line: SkipJsonSchema[int] = 0
    key_lines: SkipJsonSchema[dict[str, int]] = {}  # in file order

    @classmethod
    @cache
    def get_keys(cls) -> dict[str, str]:
        """Return the field name for each accepted key."""
        return {name: name for name in cls.model_fields if name not in YamlModel.model_fields} | cls.key_aliases

    @classmethod
    def check_fields(cls, fields: dict[str, Any], context: Any) -> None:
        """Check or remove raw `fields`. Unlike pydantic's `after` validators, this runs even if a field is invalid."""

    @model_validator(mode="before")
    @classmethod
    def _resolve_keys(cls, node: object, info: Info) -> dict[str, Any]:
        if type(node) is dict:  # built by a validator, and already keyed by field name
            return node
        if not isinstance(node, YamlMapping) or not node:
            raise ValueError(cls.shape_error)
        keys, context = cls.get_keys(), info.context
        entries = index_entries([node], context.report, lambda key: keys.get(key) or keys.get(normalize_name(key), key))
        fields: dict[str, Any] = {"line": node.line, "key_lines": {}}
        for name, (key, value) in entries.items():
            if name in keys:
                fields[name], fields["key_lines"][name] = value, key.line
            else:
                context.report.add_error(key.line, cls._describe_unknown_key(normalize_name(key), context))
        cls.check_fields(fields, context)
        for name, template in cls.missing_key_errors.items():
            if name not in fields:
                context.report.add_error(node.line, template.format(context=context))
        return fields

    @classmethod
    def _describe_unknown_key(cls, key: str, context: object) -> str:
        for pattern, template in cls.unknown_key_errors.items():
            if re.fullmatch(pattern, key):
                return template.format(key=quote_text(key), context=context)
        keys = cls.get_keys()
        remedy = suggest_match(key, keys) or f"The keys here are: {', '.join(dict.fromkeys(keys.values()))}."
        return f"Unknown key {quote_text(key)}. {remedy}"


def parse_scalar(node: YamlNode, info: Info) -> str:
    if not isinstance(node, YamlScalar):
        raise ValueError(f"{info.field_name} takes one value, not a list or a mapping. If this is text, quote it.")
    return str(node)


def _parse_boolean(node: YamlNode, info: Info) -> bool:
    text = parse_scalar(node, info)
    if (value := BOOLEANS.get(normalize_name(text))) is None:
        raise ValueError(f"{info.field_name} is {quote_text(text) if text else 'empty'}. Give true or false.")
    return value


Scalar = Annotated[str, BeforeValidator(parse_scalar)]
Boolean = Annotated[bool, BeforeValidator(_parse_boolean)]
