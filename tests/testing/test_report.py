from pathlib import Path
from xml.etree import ElementTree

from hypothesis import example, given, settings
from hypothesis import strategies as st

from persona_engine.testing.cases import Case, Mismatch, Step
from persona_engine.testing.report import write_junit
from persona_engine.testing.runner import Failure, Result
from persona_engine.testing.turn import Turn


def write_report(directory, text):
    step = Step(line=3, text=text)
    case = Case(file=Path(f"{text}.yml"), line=2, name=text, personas=[], slots={}, opening=step, steps=[step])
    failure = Failure(step, Turn(events=[], intent=text), [Mismatch(4, text, [text])])
    write_junit(directory / "report.xml", [Result(case, 0.1, None), Result(case, 0.2, failure)], text)
    return ElementTree.parse(directory / "report.xml").getroot()


@settings(derandomize=True, max_examples=40, deadline=None)
@given(text=st.text(st.characters(exclude_categories=())))
@example(text="\0\x1b[31m\ud800\uffff]]>")
def test_junit_xml_is_valid_for_any_text(tmp_path_factory, text):
    root = write_report(tmp_path_factory.getbasetemp(), text)
    assert [root.get(count) for count in ("tests", "failures", "errors")] == ["3", "1", "1"]


def test_junit_xml_escapes_markup(tmp_path):
    text = '<b>"Zoë" & 🙂</b>'
    case = write_report(tmp_path / "new", text).find("testsuite/testcase[failure]")
    assert case.get("name") == text
    assert f"Actual:   {text}" in case.find("failure").text
