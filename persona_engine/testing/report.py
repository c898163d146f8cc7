"""Formats test results as text and as JUnit XML."""

from collections.abc import Sequence
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from xml.etree.ElementTree import Element, ElementTree, SubElement, indent

from persona_engine.atomic import write_atomically
from persona_engine.errors import PersonaError
from persona_engine.testing.expectations import format_value
from persona_engine.testing.runner import Result

_RUN_NAME = "persona test"
_LABEL_WIDTH = 12


def describe_failure(result: Result) -> str:
    """Each mismatch begins with `file:line:`, which editors and terminals turn into a link."""
    case, failure = result.case, result.failure
    assert failure
    intent = f" (intent {failure.turn.intent})" if failure.turn.intent else ""
    message = "no message yet" if failure.step.text is None else format_value(failure.step.text) + intent
    lines = []
    for mismatch in failure.mismatches:
        lines.append(f"{case.file}:{mismatch.line}: {case.name}")
        for label, parts in (("User", [message]), ("Expected", [mismatch.expected]), ("Actual", mismatch.actual)):
            lines += [f"{'' if index else f'  {label}:':{_LABEL_WIDTH}}{part}" for index, part in enumerate(parts)]
    return escape_unprintable("\n".join(lines))


def summarize_results(results: Sequence[Result]) -> str:
    failed = sum(result.failure is not None for result in results)
    return f"{len(results) - failed:,} passed, {failed:,} failed."


def escape_unprintable(text: str) -> str:
    """Escape control and invisible characters, which terminals interpret, XML forbids, and readers cannot see."""
    return "".join(each if each.isprintable() or each == "\n" else ascii(each)[1:-1] for each in text)


def write_junit(path: Path, results: Sequence[Result], error: str | None = None) -> None:
    """`error` is why the run did not finish. It is written as a test error, so that CI does not report a pass."""
    if path.suffix.lower() != ".xml":  # `persona test --junit tests/e2e/chat.yml` would otherwise overwrite a test
        raise PersonaError(f"--junit names the report to write, and {path} does not end in .xml. Name one that does.")
    root = Element("testsuites", _build_totals(_RUN_NAME, results, errors=int(error is not None)))
    for file, group in groupby(results, key=lambda result: escape_unprintable(str(result.case.file))):
        file_results = list(group)
        suite = SubElement(root, "testsuite", _build_totals(file, file_results))
        for result in file_results:
            location = {"classname": file, "file": file, "line": str(result.case.line)}
            case = SubElement(
                suite, "testcase", location, name=escape_unprintable(result.case.name), time=f"{result.seconds:.3f}"
            )
            if result.failure:
                first = result.failure.mismatches[0]
                message = escape_unprintable(f"Line {first.line}: expected {first.expected}")
                SubElement(case, "failure", message=message).text = describe_failure(result)
    if error is not None:
        suite = SubElement(root, "testsuite", _build_totals(_RUN_NAME, [], errors=1))
        case = SubElement(suite, "testcase", classname=_RUN_NAME, name="run the tests")
        SubElement(case, "error", message="The tests could not run.").text = escape_unprintable(error)
    indent(root)
    with suppress(OSError):  # `write_atomically` reports the error
        path.parent.mkdir(parents=True, exist_ok=True)
    with write_atomically(path) as temporary_path:
        ElementTree(root).write(temporary_path, encoding="utf-8", xml_declaration=True)


def _build_totals(name: str, results: Sequence[Result], errors: int = 0) -> dict[str, str]:
    return {
        "name": name,
        "tests": str(len(results) + errors),
        "failures": str(sum(result.failure is not None for result in results)),
        "errors": str(errors),
        "time": f"{sum(result.seconds for result in results):.3f}",
    }
