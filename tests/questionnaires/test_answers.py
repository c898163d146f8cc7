import pytest

from persona_engine import PersonaError
from persona_engine.ipip50 import IPIP50
from persona_engine.questionnaires.answers import Answers

TEXTS = ["I chat.", "I rest, a lot.", "I plan.", "I fret.", "I paint."]
AGREEMENT_LABELS = ["Strongly disagree", "Disagree", "Neither agree nor disagree", "Agree", "Strongly agree"]
EXPECTED_RESPONSES = list(zip(TEXTS, range(1, 6), [5] * 5, strict=True))
IPIP_VALUES = [1 + number % 5 for number in range(50)]


def read_responses(source, **options):
    return [(item.text, value, points) for item, value, points in Answers.from_source(source, **options).responses]


def parse_values(cells, **options):
    responses = read_responses({f"I like number {index}.": cell for index, cell in enumerate(cells)}, **options)
    return [value for _, value, _ in responses], responses[0][2]


@pytest.mark.parametrize(
    "cells",
    [
        AGREEMENT_LABELS,
        ["disagree", "slightly disagree", "neutral", "slightly agree", "agree"],
        ["Disagree strongly", "Disagree a little", "Neutral; no opinion", "Agree a little", "Agree strongly"],
        [
            "Very Inaccurate",
            "Moderately Inaccurate",
            "Neither Accurate Nor Inaccurate",
            "Moderately Accurate",
            "Very Accurate",
        ],
        ["Not at all like me", "Not much like me", "Somewhat like me", "Mostly like me", "Very much like me"],
        ["Very unlike me", "Unlike me", "Neutral", "Like me", "Very like me"],
        ["Never", "Rarely", "Sometimes", "Often", "Always"],
        [f"{number} - {label}" for number, label in enumerate(AGREEMENT_LABELS, 1)],
        [f"{label} ({number})" for number, label in enumerate(AGREEMENT_LABELS)],
        [f"{5 - number} = {label}" for number, label in enumerate(AGREEMENT_LABELS)],
        ["1 - Strongly disagree", "2", "3", "4", "5 - Strongly agree"],
        ["1. Never", "2. Rarely", "3. Sometimes", "4. Often", "5. Always"],
    ],
)
def test_scale_is_inferred_from_labels(cells):
    assert parse_values(cells) == ([1, 2, 3, 4, 5], 5)


@pytest.mark.parametrize(
    ("cells", "scale", "expected"),
    [
        (["Agree", "Somewhat agree", "Neutral", "Strongly disagree"], None, ([6, 5, 4, 1], 7)),
        (["1 - Strongly disagree", "2 - Disagree", "4 - Neutral"], None, ([1, 2, 4], 7)),
        (["Yes", "no"], None, ([2, 1], 2)),
        (["Agree", "Strongly disagree"], "1-4", ([3, 1], 4)),
        (["Agree", "Strongly disagree"], "1-5", ([4, 1], 5)),
        (["4 - Agree"], "1-5", ([4], 5)),
        (["2 - Agree"], "1-5", ([4], 5)),
        (["oft", "nie"], "Nie, Selten, Oft", ([3, 1], 3)),
        ([1, "4.0", "2,0"], "0-4", ([2, 5, 3], 5)),
        ([1, 4], "5-1", ([5, 2], 5)),
        (["−3", "+2", 0], "-3..3", ([1, 6, 4], 7)),
        ([2, None, "NA", "n/a", "", 3], "1-7", ([2, 3], 7)),
    ],
)
def test_answers_map_to_inferred_or_explicit_scale(cells, scale, expected):
    assert parse_values(cells, scale=scale) == expected


@pytest.mark.parametrize(
    ("cells", "scale", "message"),
    [
        ([1, 2, 3, 4], None, "from 1 to 4.*--scale 0-4"),
        ([1, 2, 3, 4, 5], None, "--scale 1-7"),
        (["Agree", "Strongly disagree"], None, "--scale 1-5"),
        (["Agree", "Neutral", "Disagree"], "1-5", "list the labels"),
        (["Yes", "Strongly agree", "Neutral"], None, "list the labels"),
        (["Slightly agree", "Somewhat agree", "Neutral", "Strongly agree"], None, "list the labels"),
        (["Agre"], None, "'Agre'.*known label"),
        (["Agree", 4], "1-5", "'Agree'.*not on the scale"),
        (["3.5"], "1-5", "not an integer"),
        (["3-4"], "1-5", "not an integer"),
        (["3 or 4"], "1-5", "not an integer"),
        ([3, -99], "1-5", "'-99'.*not on the scale"),
        ([3], "0-100", "2 to 11"),
        ([3], "seven", "not a scale"),
        ([None], None, "blank"),
    ],
)
def test_ambiguous_or_invalid_answers_are_rejected(cells, scale, message):
    with pytest.raises(PersonaError, match=message):
        parse_values(cells, scale=scale)


def test_ipip50_default_scale_requires_matching_range():
    def infer_points(shift):
        return read_responses({item.text: value + shift for item, value in zip(IPIP50, IPIP_VALUES, strict=True)})[0][2]

    assert infer_points(0) == 5
    for shift in (-1, 1):
        with pytest.raises(PersonaError, match="--scale"):
            infer_points(shift)


@pytest.mark.parametrize("suffix", ["csv", "tsv", "xlsx"])
def test_long_format_is_parsed(write_file, suffix):
    rows = [["My answers"], [], ["Question", "Response (1-5)"], *zip(TEXTS, range(1, 6), strict=True), ["Total", 15]]
    assert read_responses(write_file(f"long.{suffix}", rows)) == EXPECTED_RESPONSES


@pytest.mark.parametrize(("suffix", "header_rows"), [("csv", 3), ("xlsx", 2)])
def test_qualtrics_export_is_parsed(write_file, suffix, header_rows):
    ids = ["StartDate", "Status", "Progress", "Finished", "ResponseId", "Q1", "Q2", *(f"Q3_{n}" for n in range(1, 7))]
    texts = ["Start Date", "Response Type", "Progress", "Finished", "Response ID", "I consent.", "How old are you?"]
    texts += [f"Describe yourself - as you are now. - {text}" for text in [*TEXTS, "I hum."]]
    headers = [ids, texts, [f'{{"ImportId":"{column_id}"}}' for column_id in ids]][:header_rows]
    answers = ["2024-03-01 10:00:00", "IP Address", 100, "True", "R_1aB", "Yes", 34, *AGREEMENT_LABELS, ""]
    path = write_file(f"qualtrics.{suffix}", [*headers, answers])
    assert read_responses(path) == EXPECTED_RESPONSES
    assert "'I consent.', 'How old are you?'" in Answers.from_source(path).notes[1]


def test_google_forms_export_selects_respondent(write_file):
    header = ["Timestamp", "Email Address", *(f"How true is each? [{text}]" for text in TEXTS), "Any comments?"]
    rows = [["1/2/2024", "a@example.com", *["Agree"] * 5, "None"], ["1/3/2024", "b@example.com", *AGREEMENT_LABELS, ""]]
    path = write_file("forms.csv", [header, *rows])
    assert read_responses(path, respondent="B@example.com") == read_responses(path, respondent=2) == EXPECTED_RESPONSES
    assert [value for _, value, _ in read_responses(path, respondent=1)] == [4] * 5
    for respondent, message in ((None, "2 respondents.*--respondent"), (3, "no respondent '3'")):
        with pytest.raises(PersonaError, match=message):
            read_responses(path, respondent=respondent)


def test_numeric_ids_take_precedence_over_positions(write_file):
    path = write_file("ids.csv", [["id", *TEXTS], [3, *AGREEMENT_LABELS], [1, *AGREEMENT_LABELS[::-1]]])
    assert read_responses(path, respondent=3) == EXPECTED_RESPONSES
    with pytest.raises(PersonaError, match="no respondent '2'"):
        read_responses(path, respondent=2)


@pytest.mark.parametrize("heading", ["Participant", "id", "Who"])
def test_long_format_requires_respondent_selection(write_file, heading):
    rows = [
        [respondent, *pair]
        for respondent, labels in (("p1", AGREEMENT_LABELS[::-1]), ("p2", AGREEMENT_LABELS))
        for pair in zip(TEXTS, labels, strict=True)
    ]
    path = write_file("long.csv", [[heading, "item", "answer"], *rows])
    with pytest.raises(PersonaError, match=r"(?i)respondent"):
        read_responses(path)
    if heading != "Who":
        assert read_responses(path, respondent="p2") == EXPECTED_RESPONSES


def test_complete_ipip50_ids_resolve_to_items(write_file):
    expected = [(item.text, value, 5) for item, value in zip(IPIP50, IPIP_VALUES, strict=True)]
    ids = [item.id for item in IPIP50]
    assert read_responses(write_file("wide.csv", [["age", "openness", *ids], [5, 3, *IPIP_VALUES]])) == expected
    assert read_responses(write_file("long.csv", [["item", "answer"], *zip(ids, IPIP_VALUES, strict=True)])) == expected
    numbered = write_file("numbered.csv", [[f"Q{number}" for number in range(1, 51)], IPIP_VALUES])
    assert read_responses(numbered, questionnaire="ipip50") == expected


def test_other_ids_require_questionnaire(write_file):
    ids = ["E1", "E2", "C1", "N1", "O1"]
    questionnaire_path = write_file("items.csv", [["id", "text"], *zip(ids, TEXTS, strict=True)])
    for rows in [ids, AGREEMENT_LABELS], [["id", "answer"], *zip(ids, AGREEMENT_LABELS, strict=True)]:
        with pytest.raises(PersonaError, match="--questionnaire"):
            read_responses(write_file("answers.csv", rows))
        assert read_responses(write_file("answers.csv", rows), questionnaire=questionnaire_path) == EXPECTED_RESPONSES


def test_pole_text_is_accepted_as_answer():
    assert read_responses({"Tidy | Messy": "messy", "Calm | Tense": "Calm"}) == [
        ("Tidy | Messy", 2, 2),
        ("Calm | Tense", 1, 2),
    ]
    with pytest.raises(PersonaError, match="one of the poles"):
        read_responses({"Tidy | Messy": "Agree"})


@pytest.mark.parametrize("header_rows", [[], [["Frage", "Antwort"]], [["Item", "Ada"]]])
def test_missing_answer_heading_is_rejected(write_file, header_rows):
    with pytest.raises(PersonaError, match="Answer"):
        read_responses(write_file("bare.csv", [*header_rows, *zip(TEXTS, range(1, 6), strict=True)]), scale="1-5")
