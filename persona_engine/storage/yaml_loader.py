"""Loads YAML as strings, lists and dicts that carry their line numbers.

A standard loader would convert `007` to 7, stop at the first duplicate key, and expand aliases without a limit.
"""

import re
from collections.abc import Iterator
from pathlib import Path

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError
from ruamel.yaml.reader import ReaderError

from persona_engine.storage.names import quote_text

MAX_FILE_BYTES = 10 * 2**20
NO_BREAK_SPACE_ERROR = "The line has a no-break space (U+00A0), often copied from a web page. Retype its spaces."

_MAX_DEPTH = 20
# The expanded size counts each value's length plus this overhead. Any valid file without aliases is under the limit.
_VALUE_OVERHEAD = 10
_MAX_EXPANDED_SIZE = 3 * MAX_FILE_BYTES
_ALLOWED_TAGS = {None, *(f"tag:yaml.org,2002:{kind}" for kind in ("str", "int", "float", "bool", "map", "seq"))}
_TAG_ERROR = "YAML tags are not supported. Remove the tag, or put quotes around text that starts with !."
_COMMON_SYNTAX_ERRORS = {
    rb"^[ -]*\t": "The line is indented with a tab, which YAML forbids. Use spaces.",
    rb"(^ *-?|:)\xc2\xa0": NO_BREAK_SPACE_ERROR,
    rb"^```": "The line is a Markdown code fence. Remove it.",
}


class YamlError(ValueError):
    """The cause and remedy of an error at `line`, which is None if the error concerns the whole file."""

    def __init__(self, line: int | None, message: str) -> None:
        super().__init__(message)
        self.line = line


class YamlScalar(str):
    __slots__ = ("is_plain", "line")
    line: int
    is_plain: bool  # written without quotes


class YamlSequence(list["YamlNode"]):
    line: int


class YamlMapping(dict[YamlScalar, "YamlNode"]):
    """Its own entries come first, then those merged with `<<`."""

    line: int
    own_keys: list[YamlScalar]  # as written, including duplicates


type YamlNode = YamlScalar | YamlSequence | YamlMapping


def is_blank(node: object) -> bool:
    return isinstance(node, YamlScalar) and node.is_plain and not node


def load_documents(path: Path) -> list[YamlNode]:
    """Return the file's non-empty documents, or raise `YamlError`."""
    try:
        with path.open("rb") as file:
            data = file.read(MAX_FILE_BYTES + 1)
    except IsADirectoryError:
        raise YamlError(None, f"This is a directory. Name the files in it, such as {path / '*.yml'}.") from None
    except OSError as error:
        raise YamlError(None, f"{error.strerror}. Check the path and its permissions.") from None
    if len(data) > MAX_FILE_BYTES:
        raise YamlError(None, f"The file is larger than {MAX_FILE_BYTES >> 20} MB. Split it into several.")
    try:
        return _Composer(YAML(typ="safe").parse(data)).compose_documents()
    except ReaderError as error:
        line = data.count(b"\n", 0, error.position) + 1
        raise YamlError(line, "This is not UTF-8 text, or has a control character. Save it as plain UTF-8.") from None
    except MarkedYAMLError as error:
        raise _translate_syntax_error(error, data.splitlines()) from None
    except UnicodeDecodeError:  # libyaml does not validate a %-escape in a tag
        raise YamlError(None, _TAG_ERROR) from None


def _translate_syntax_error(error: MarkedYAMLError, lines: list[bytes]) -> YamlError:
    index = error.problem_mark.line if error.problem_mark else 0
    for candidate in range(max(index - 1, 0), min(index + 1, len(lines))):  # the parser may fail one line later
        for pattern, message in _COMMON_SYNTAX_ERRORS.items():
            if re.search(pattern, lines[candidate]):
                return YamlError(candidate + 1, message)
    # For an unclosed quote or a missing colon, `context_mark` is the start of the construct.
    if error.context_mark and "block" not in (error.context or ""):
        index = error.context_mark.line
    remedy = "Check the indentation and the `: ` after each key, and put quotes around text with : # [ { or @ in it."
    return YamlError(index + 1, f"This is not valid YAML: {error.problem}. {remedy}")


class _Composer:
    """Builds nodes from parser events, so that the depth and size limits stop the parser early."""

    def __init__(self, event_stream: Iterator[events.Event]) -> None:
        self._events = event_stream
        self._anchors: dict[str, tuple[YamlNode, int]] = {}  # each node and its expanded size
        self._expanded_size = 0

    def compose_documents(self) -> list[YamlNode]:
        nodes = (self._compose_node(event, depth=0) for event in self._events if isinstance(event, events.NodeEvent))
        return [node for node in nodes if not is_blank(node)]

    def _compose_node(self, event: events.NodeEvent, depth: int) -> YamlNode:
        line = event.start_mark.line + 1
        if isinstance(event, events.AliasEvent):
            return self._resolve_alias(event.anchor, line)
        if depth > _MAX_DEPTH:
            raise YamlError(line, f"This is nested over {_MAX_DEPTH} levels deep. Check the brackets and indentation.")
        if getattr(event, "ctag", None) not in _ALLOWED_TAGS:
            raise YamlError(line, _TAG_ERROR)

        initial_size = self._expanded_size
        node: YamlNode
        if isinstance(event, events.ScalarEvent):
            self._add_size(len(event.value), line)
            node = YamlScalar(event.value)
            node.is_plain = not event.style
        else:
            self._add_size(0, line)
            children = YamlSequence()
            while isinstance(child := next(self._events), events.NodeEvent):
                children.append(self._compose_node(child, depth + 1))
            node = children if isinstance(event, events.SequenceStartEvent) else _build_mapping(children)
        node.line = line
        if event.anchor:  # registered after its children, so that a node cannot contain itself
            self._anchors[event.anchor] = (node, self._expanded_size - initial_size)
        return node

    def _resolve_alias(self, anchor: str, line: int) -> YamlNode:
        if anchor not in self._anchors:
            raise YamlError(
                line,
                f"The alias {quote_text(f'*{anchor}')} is inside its own anchor, or has none above it. "
                "Write the value out, or put quotes around text that starts with *.",
            )
        node, size = self._anchors[anchor]
        self._add_size(size - _VALUE_OVERHEAD, line)
        return node

    def _add_size(self, size: int, line: int) -> None:
        self._expanded_size += _VALUE_OVERHEAD + size
        if self._expanded_size > _MAX_EXPANDED_SIZE:
            raise YamlError(line, "The file expands to too many values. Remove aliases of aliases, or split the file.")


def _build_mapping(children: list[YamlNode]) -> YamlMapping:
    mapping = YamlMapping()
    mapping.own_keys = []
    merged_entries: list[tuple[YamlScalar, YamlNode]] = []
    for key, value in zip(children[::2], children[1::2], strict=True):
        if not isinstance(key, YamlScalar):
            message = "A list or a mapping is used as a key. Put quotes around text that starts with [ or {."
            raise YamlError(key.line, message)
        if key != "<<":
            mapping[key] = value
            mapping.own_keys.append(key)
            continue
        for source in value if isinstance(value, YamlSequence) else [value]:
            if not isinstance(source, YamlMapping):
                raise YamlError(key.line, "`<<` merges only mappings. Give it an alias of one, such as `<<: *base`.")
            merged_entries.extend(source.items())
    for key, value in merged_entries:
        mapping.setdefault(key, value)
    return mapping
