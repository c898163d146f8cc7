"""Lists the functions whose name is not a verb followed by a noun. Usage: check_names.py PATH..."""

import ast
import sys
from collections.abc import Iterator
from pathlib import Path

_VERBS = frozenset(Path(__file__).with_name("verbs.txt").read_text(encoding="utf-8").split())
# `from_` and `to_` are Python's convention for conversions, and `pytest_` is the prefix of pytest's hooks.
_PREFIXES = _VERBS | {"from", "to", "pytest"}
_EXEMPT_DECORATORS = frozenset({"property", "cached_property", "setter", "fixture", "override", "HookimplMarker"})
# `contextlib.closing` calls `close`.
_CONVENTIONAL_NAMES = frozenset({"main", "close"})
# The released names that the user docs show, by file.
_RELEASED_NAMES = {
    "engine.py": {"load", "ask", "reply"},
    "export.py": {"symbolic"},  # torch.onnx looks this name up
    "four_letter.py": {"traits_of", "nearest_type"},
    "short_test.py": {"score", "mirror"},
    "store.py": {"get", "find", "default", "first", "count", "all", "deleted", "save", "delete", "restore", "versions"},
    "norms.py": {"percentile"},
    "resolver.py": {"find", "default", "first", "count"},
    "fitting.py": {"fit"},
    "simulation.py": {"simulate", "write"},
    "filling.py": {"save"},
    "tester.py": {"say", "test", "conversation"},
}


def find_invalid_names(path: Path) -> Iterator[str]:
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef) and not is_exempt(node, path):
            verb, _, noun = node.name.strip("_").partition("_")
            if verb not in _PREFIXES or not noun:
                yield f"{path}:{node.lineno}: {node.name}"


def is_exempt(function: ast.FunctionDef | ast.AsyncFunctionDef, path: Path) -> bool:
    decorators = {ast.unparse(each).partition("(")[0].rpartition(".")[2] for each in function.decorator_list}
    return (
        function.name.endswith("__")
        or function.name in {*_CONVENTIONAL_NAMES, *_RELEASED_NAMES.get(path.name, ())}
        or (function.name == "upgrade" and path.parent.name == "versions")  # Alembic looks this name up
        or not decorators.isdisjoint(_EXEMPT_DECORATORS)
    )


if __name__ == "__main__":
    files = [file for root in map(Path, sys.argv[1:]) for file in ([root] if root.is_file() else root.rglob("*.py"))]
    sys.exit("\n".join(line for file in sorted(files) for line in find_invalid_names(file)) or None)
