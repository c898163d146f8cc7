import csv
import inspect

import pytest
from openpyxl import load_workbook

from persona_engine import Persona, PersonaError, fit, simulate
from persona_engine.ipip50 import IPIP50
from persona_engine.persona import TRAITS
from persona_engine.questionnaires.filling import fill_in
from persona_engine.questionnaires.questionnaire import Questionnaire

ADA = Persona(name="=Ada <b>", openness=20, conscientiousness=38, extraversion=40, agreeableness=15, neuroticism=3)
SPECIAL_CHARACTER_ITEMS = [
    "=I add things up",
    "I like cats, dogs.",
    'I say "no".',
    "+I agree",
    "@I post",
    "'=I quote",
    "I like <b>tags</b>",
]


def test_ipip50_scores_match_persona_and_engine(engine):
    completed = fill_in(engine, ADA, "ipip50")
    assert completed.scores == dict(zip(TRAITS, ADA.scores, strict=True))
    assert list(completed.values) == engine.answer_all([ADA], [item.text for item in IPIP50])[0].tolist()


def test_out_of_scope_item_is_answered_and_flagged(engine):
    completed = fill_in(engine, ADA, ["I like order.", "What is the weather in Paris?"])
    assert completed.flags == (None, "may not be about personality")
    assert 1 <= completed.values[1] <= 5


def test_lowest_answer_selects_first_pole(engine):
    items = ["Talkative | Quiet", "Quiet | Talkative", "Would you rather go to a party or stay at home?"]
    completed = fill_in(engine, ADA, items, points=2)
    assert (completed.values, completed.labels) == ((1, 2, 1), ["Talkative", "Talkative", "go to a party"])


@pytest.mark.parametrize("points", [1, 12, 4.5])
def test_invalid_point_count_is_rejected(engine, points):
    with pytest.raises(PersonaError, match="2 to 11"):
        fill_in(engine, ADA, "ipip50", points)


def test_reverse_keyed_answer_is_exported_raw_with_note(engine, tmp_path):
    fill_in(engine, ADA, "ipip50").save(tmp_path / "out.csv")
    rows = {row["text"]: row for row in csv.DictReader((tmp_path / "out.csv").read_text("utf-8-sig").splitlines())}
    row = rows["I don't talk a lot."]
    assert (row["answer"], row["key"], row["note"]) == ("1", "-1", "reverse-keyed; the answer is raw")


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_export_round_trips_items_and_escapes_formulas(engine, tmp_path, suffix):
    path = tmp_path / f"out.{suffix}"
    fill_in(engine, ADA, SPECIAL_CHARACTER_ITEMS).save(path)
    assert [item.text for item in Questionnaire.from_source(path).items] == SPECIAL_CHARACTER_ITEMS
    if suffix == "xlsx":
        cells = [cell for row in load_workbook(path)["Answers"] for cell in row]
        assert {cell.data_type for cell in cells if isinstance(cell.value, str)} == {"s"}
        assert set(SPECIAL_CHARACTER_ITEMS) <= {cell.value for cell in cells}
    else:
        rows = csv.reader(path.read_text("utf-8-sig").splitlines(), delimiter="," if suffix == "csv" else "\t")
        assert not [cell for row in rows for cell in row if cell.startswith(("=", "+", "-", "@"))]


def test_html_report_is_self_contained_and_escaped(engine, tmp_path):
    fill_in(engine, ADA, [*SPECIAL_CHARACTER_ITEMS, "{{ 7 * 7 }} is what I like"]).save(tmp_path / "out.html")
    page = (tmp_path / "out.html").read_text("utf-8")
    for text in ("=Ada &lt;b&gt;", "I like &lt;b&gt;tags", "{{ 7 * 7 }}", 'class="score" style="left: 95.0%"'):
        assert text in page
    assert not any(link in page for link in ("src=", "href=", "url(", "<script"))


@pytest.mark.parametrize("function", [fill_in, fit, simulate])
def test_public_function_annotations_resolve_at_runtime(function):
    assert inspect.signature(function).parameters["engine"].annotation.__name__ == "Engine"
