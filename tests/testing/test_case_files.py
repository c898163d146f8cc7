import pytest

from persona_engine import PersonaError

BOTH_STYLES = """\
fixtures:
  - as_mira:
      - persona: Mira
      - order: {size: 2, paid: false, code: 007, gift: yes, day: 2024-01-31, note: ~}
  - as_agent:
      - persona: 42
metadata:
  - from_site:
      page: careers
      persona_details: true
  - from_shop:
      page: shop
test_cases:
  - test_case: step style
    fixtures: [as_mira, as_agent]
    metadata: from_site
    steps:
      - utter: utter_hi
      - user: No
      - slot_was_set:
          - name: Zoë
          - persona_answer
      - user: 007
        metadata: from_shop
      - bot: yes
  - test_case: assertion style
    steps:
      - user: yes
        assertions:
          - action_executed: action_order
          - slot_was_not_set:
              - name: persona
                value: Theo
          - bot_uttered:
              text_matches: "(?i)disagree"
"""


def summarize_cases(cases):
    return [
        (step.text, [(each.line, str(each)) for assertion in step.assertions for each in assertion])
        for case in cases
        for step in (case.opening, *case.steps)
    ]


def test_both_styles_convert_to_expectations(read):
    assert summarize_cases(read(BOTH_STYLES)) == [
        (None, [(18, "message utter_hi")]),
        ("No", [(21, 'name set to "Zoë"'), (22, "persona_answer set")]),
        ("007", [(25, 'message "yes"')]),
        (None, []),
        (
            "yes",
            [(30, "action action_order"), (32, 'persona not set to "Theo"'), (34, "message matching /(?i)disagree/")],
        ),
    ]


def test_fixtures_preserve_text_and_later_fixture_overrides(read):
    order = {"size": 2, "paid": False, "code": "007", "gift": "yes", "day": "2024-01-31", "note": None}
    assert [case.slots for case in read(BOTH_STYLES)] == [{"persona": "42", "order": order}, {}]


def test_step_metadata_overrides_case_metadata(read):
    assert [step.metadata for case in read(BOTH_STYLES) for step in case.steps] == [
        {"page": "careers", "persona_details": True},
        {"page": "shop", "persona_details": True},
        {},
    ]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_windows_encodings_are_accepted(read, encoding):
    assert summarize_cases(read(BOTH_STYLES.replace("\n", "\r\n").encode(encoding))) == summarize_cases(
        read(BOTH_STYLES)
    )


def test_definitions_apply_across_documents(read):
    definitions = "fixtures: [as_ida: [persona: Ida]]\npersonas: [{name: Ida, type: INTJ}]\n"
    [case] = read(f"test_cases: [{{test_case: a, fixtures: as_ida, steps: [user: hi]}}]\n---\n{definitions}")
    assert (case.slots, [persona.name for persona in case.personas]) == ({"persona": "Ida"}, ["Ida"])


def collect_errors(read, *contents):
    with pytest.raises(PersonaError) as caught:
        read(*contents)
    return [line.split("/", line.partition(": ")[0].count("/"))[-1] for line in str(caught.value).splitlines()]


def build_yaml(step):
    return f"test_cases:\n- test_case: mine\n  steps:\n  - user: hi\n  - {step}\n"


@pytest.mark.parametrize(
    ("step", "expected"),
    [
        ("uter: utter_hi", "Did you mean `utter`?"),
        ("utter: utter_by", "no response named 'utter_by'. Did you mean `utter_bye`?"),
        ("utter: utter_persona_unknown", "Check its text with `text_matches`"),
        ("slot_was_not_set: [persona_anwser]", "Did you mean `persona_answer`?"),
        ("slot_was_not_set: [name: persona]", "`name:` is for `assertions:`"),
        ("slot_was_not_set: [persona: ]", "Write null, or leave it out"),
        ("slot_was_not_set:", "slot_was_not_set is empty"),
        ("bot_did_not_utter: {utter_name: utter_hi}", "is an assertion"),
        ("intent: greet", "Rasa's stories"),
        ("hello", "Write it like `- user: TEXT`"),
        ("{}", "Write it like `- user: TEXT`"),
        ("user:\xa0hi", "no-break space"),
        ("user: #1", "in quotes if it starts with #"),
        ("user: [hi]", "quote it"),
        ('user: /choose_persona{"persona": "Theo"}', "put quotes around"),
        ("{user: a, user: b}", "already given on line 5"),
        ("{user: a, bot: b}", "a step of its own"),
        ("{user: a, metadata: nowhere}", "has no 'nowhere'"),
        ("{user: a, assertion_order_enabled: maybe}", "Give true or false"),
        ("{user: a, assertions: []}", "assertions is empty"),
        ("assertions: [action_executed: action_pay]", "belongs to a `user` step"),
    ],
)
def test_invalid_step_is_reported(read, step, expected):
    [error, _] = collect_errors(read, build_yaml(step))
    assert error.startswith("a.yml:5: ")
    assert expected in error


@pytest.mark.parametrize(
    ("assertion", "expected"),
    [
        ("flow_started: pay", "'mine' uses 'flow_started', which only Rasa Pro"),
        ("generative_response_is_relevant: {threshold: 1}", "'generative_response_is_relevant', which only Rasa Pro"),
        ("pattern_clarification_contains: [a]", "'pattern_clarification_contains', which only Rasa Pro"),
        ("action_executed: action_pai", "Did you mean `action_pay`?"),
        ("bot_did_not_utter: {utter_name: utter_nothing}", "no response named 'utter_nothing'"),
        ("bot_did_not_utter: {text_match: x}", "Did you mean `text_matches`?"),
        ("bot_did_not_utter: {}", "Write it like"),
        ("bot_did_not_utter: utter_hi", "utter_name: "),
        ("bot_did_not_utter: {buttons: [tilte: x]}", "Did you mean `title`?"),
        ("bot_did_not_utter: {text_matches: '('}", "not a regular expression"),
        ('bot_did_not_utter: {text_matches: "\\bagree"}', "single quotes"),
        ("bot_uttered: {text_matches: ''}", "any text would match"),
        ("slot_was_not_set: [{name: persona, vaule: x}]", "Did you mean `value`?"),
        ("slot_was_not_set: [name: nobody]", "no slot named 'nobody'"),
        ("slot_was_not_set: [value: x]", "The slot has no name"),
    ],
)
def test_invalid_assertion_is_reported(read, assertion, expected):
    [error, _] = collect_errors(read, build_yaml(f"user: hi\n    assertions:\n    - {assertion}"))
    assert error.startswith("a.yml:7: ")
    assert expected in error


@pytest.mark.parametrize(
    ("content", "line", "expected"),
    [
        ("", 1, "no test case"),
        ("test_cases: []", 1, "no test case"),
        ("- test_case: a", 1, "Write `test_cases:`"),
        ("testcases: []", 1, "Did you mean `test_cases`?"),
        ("stories: []", 1, "`persona rasa test`"),
        ("test_cases:\n\t- test_case: a", 2, "tab"),
        ("test_cases:\n- test_case: a", 2, "'a' has no steps"),
        ("test_cases:\n- steps: [user: hi]", 2, "no name"),
        ("test_cases:\n- {test_case: a, steps: [utter: utter_hi]}", 2, "sends no message"),
        (build_yaml("bot: x") + "  fixtures: [nobody]", 6, "has no 'nobody'"),
        (build_yaml("bot: x") + "fixtures: [a: [presona: x]]", 6, "no slot named 'presona'"),
        (build_yaml("bot: x") + "fixtures:\n- a:\n  - persona:\xa0Theo", 8, "no-break space"),
        (build_yaml("bot: x") + "stub_custom_actions: {}", 6, "the real actions run"),
        (build_yaml("bot: x") + "personas: [name: Ada]", 6, "no named traits"),
        (build_yaml("bot: x") + "  - {user: b, assertions: [action_executed: action_pay]}", 6, "'mine' mixes"),
    ],
)
def test_invalid_file_is_reported(read, content, line, expected):
    [error, _] = collect_errors(read, content)
    assert error.startswith(f"a.yml:{line}: ")
    assert expected in error


def test_errors_in_all_files_are_reported_together(read):
    first = build_yaml("utter: nothing") + "  - slot_was_set: [x, y]\n- test_case: b\n  stpes: []\n"
    report = collect_errors(read, first, BOTH_STYLES, "a: [")
    assert [line.partition(": ")[0] for line in report] == [
        *(f"a.yml:{line}" for line in (5, 6, 6, 7, 8)),
        "c.yml:2",
        "Found 6 errors. No test was run.",
    ]
