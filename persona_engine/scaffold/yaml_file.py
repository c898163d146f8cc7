"""Loads one of Rasa's YAML files, and adds entries by inserting text. A dump would reformat the existing lines."""

import re
import sys
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from textwrap import indent
from typing import Any, override

from ruamel.yaml import YAML, YAMLError, nodes
from ruamel.yaml.resolver import VersionedResolver

from persona_engine.errors import PersonaError
from persona_engine.scaffold.changes import LINE_END, insert_lines, insert_text, read_text

type Entries = list[Any] | dict[str, Any]

_CONTENT_LINE = re.compile(r"(?<![^\r\n])( *)[^\s#][^\r\n]*")  # neither blank nor a comment


class _Resolver(VersionedResolver):
    """Reads `=` and dates as strings. The safe constructor fails on `=` and on an invalid date."""

    @override
    def resolve(self, kind: Any, value: Any, implicit: Any) -> Any:
        tag = super().resolve(kind, value, implicit)
        return self.DEFAULT_SCALAR_TAG if str(tag).endswith((":value", ":timestamp")) else tag


@dataclass(frozen=True)
class YamlFile:
    path: Path
    text: str
    content: dict[str, Any]

    @classmethod
    def from_path(cls, path: Path) -> YamlFile:
        text = read_text(path)
        try:
            content = _load_yaml(text)
        except (YAMLError, ValueError) as error:  # ValueError for a malformed number, such as 0x_
            line = f":{mark.line + 1}" if (mark := getattr(error, "problem_mark", None)) else ""
            problem = getattr(error, "problem", None) or getattr(error, "reason", error)
            raise PersonaError(f"{path}{line}: This is not valid YAML ({problem}). Fix it.") from None
        if not isinstance(content, dict):
            raise PersonaError(f"{path} is not a Rasa file, which is made of named sections. Fix it, or move it.")
        return cls(path, text, content)

    def get_section(self, key: str, section_type: type) -> Any:
        """Return an empty `section_type` if `key` is absent."""
        section = self.content.get(key) or section_type()
        if not isinstance(section, section_type):
            shape = "a list" if section_type is list else "a mapping"
            raise PersonaError(f"{self.path}: Rasa needs `{key}` to be {shape}. Fix it.")
        return section

    def add_entries(self, key: str, entries: Entries) -> YamlFile:
        """Return the first candidate edit that parses to the original content plus `entries`."""
        for text in self._generate_edits(key, entries):
            try:
                edited = YamlFile(self.path, text, _load_yaml(text))
            except YAMLError:
                continue
            if isinstance(edited.content, dict) and edited._is_extension_of(self, key, entries):
                return edited
        raise PersonaError(
            f"{self.path}: Cannot add to `{key}` without changing something else. Write it out as a section of its "
            "own, one entry a line, with no anchor (&), alias (*) or merge (<<) for the whole of it."
        )

    def _is_extension_of(self, original: YamlFile, key: str, entries: Entries) -> bool:
        before, after = original.get_section(key, type(entries)), self.content.get(key)
        if {**self.content, key: None} != {**original.content, key: None}:
            return False
        if isinstance(entries, dict):
            return after == {**before, **entries}
        return after in (before + entries, entries + before)

    def _generate_edits(self, key: str, entries: Entries) -> Iterator[str]:
        """Yield edited texts, the best formatted first."""
        text, root = self.text, _create_yaml().compose(self.text)
        pairs = root.value if isinstance(root, nodes.MappingNode) else []
        starts = [name.start_mark.index - name.start_mark.column for name, _ in pairs]
        ends = [*starts[1:], root.end_mark.index if root else len(text)]
        indentation = " " * pairs[0][0].start_mark.column if pairs else ""
        for (name, value), end in zip(pairs, ends, strict=False):
            if name.value != key:
                continue
            if isinstance(value, nodes.CollectionNode) and value.flow_style:
                yield from _insert_flow_entries(text, value, entries, indentation)
            elif isinstance(value, nodes.CollectionNode):
                yield from _insert_block_entries(text, _find_next_line(text, name.end_mark.index), end, entries)
            else:
                start = value.start_mark.index if value.value else name.end_mark.index
                text = insert_text(text, start, "# ") if value.value else text  # comments out an explicit `null`
                yield insert_lines(text, _find_next_line(text, start), indent(dump_yaml(entries), f"{indentation}  "))
            return
        section = indent(f"{key}:\n{indent(dump_yaml(entries), '  ')}", indentation)
        yield insert_lines(text, ends[-1], f"\n{section}" if text else section)
        # Appending after a `|` scalar with no final newline would add a newline to its value.
        yield from (insert_lines(text, start, f"{section}\n") for start in reversed(starts))


def dump_yaml(content: Entries, *, flow_style: bool = False) -> str:
    yaml, output = YAML(typ="safe", pure=True), StringIO()
    yaml.default_flow_style, yaml.width = flow_style, sys.maxsize
    yaml.representer.sort_base_mapping_type_on_output = False
    yaml.dump(content, output)
    return output.getvalue()


def _insert_block_entries(text: str, start: int, end: int, entries: Entries) -> Iterator[str]:
    if lines := list(_CONTENT_LINE.finditer(text, start, end)):
        addition = indent(dump_yaml(entries), lines[0][1])
        for position in (_find_next_line(text, lines[-1].end()), start):
            yield insert_lines(text, position, addition)


def _insert_flow_entries(text: str, node: nodes.Node, entries: Entries, indentation: str) -> Iterator[str]:
    """Prefer a separate line, if the flow collection spans several lines."""
    items, closing = dump_yaml(entries, flow_style=True).strip()[1:-1], node.end_mark.index - 1
    yield insert_lines(text, _find_next_line(text, node.start_mark.index), f"{indentation}  {items},\n")
    yield insert_text(text, closing, f", {items}")
    yield insert_text(text, closing, items)


def _find_next_line(text: str, position: int) -> int:
    ending = LINE_END.search(text, position)
    return ending.end() if ending else len(text)


def _load_yaml(text: str) -> Any:
    return _create_yaml().load(text) or {}


def _create_yaml() -> YAML:
    """Like Rasa, use the pure Python parser for YAML 1.2. libyaml rejects escaped surrogate pairs."""
    yaml = YAML(typ="safe", pure=True)
    yaml.Resolver = _Resolver
    return yaml
